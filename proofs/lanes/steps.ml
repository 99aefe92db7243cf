(* The single steps in lanes. As in scalarmul/steps.ml, each is run to its end before any point is named. *)

needs "lanes/points.ml";;
needs "scalarmul/steps.ml";;

prioritize_int();;

let IS_COMPLETED = prove
 (`!P c. is_completed P c <=> ?a. P = point a /\ completed a c`,
  REWRITE_TAC[FORALL_PAIR_THM; is_completed; completed; GSYM modp] THEN
  REWRITE_TAC[ON_CURVE_IFF_POINT; POINT_COORDINATES; PAIR_EQ; LEFT_AND_EXISTS_THM] THEN
  REPEAT STRIP_TAC THEN AP_TERM_TAC THEN ABS_TAC THEN EQ_TAC THEN
  DISCH_THEN(CONJUNCTS_THEN2 ASSUME_TAC MP_TAC) THEN ASM_SIMP_TAC[]);;

let COMPLETED_POINT = prove(`completed a c ==> is_completed (point a) c`,MESON_TAC[IS_COMPLETED]);;

(* What the formulas make of completed coordinates, with nothing between named. *)
let COMPLETED_FORMS = prove
 (`completed a (e,f,g,h)
   ==> projective a (e * f,g * h,f * g) /\ unfolded a (g * h + e * f,g * h - e * f,f * g,e * h) /\
       addend a (g * h + e * f,g * h - e * f,&2 * d25519 * e * h,&2 * f * g)`,
  DISCH_TAC THEN CONJ_TAC THENL [FORMULA_TAC COMPLETED_PROJECTIVE; ALL_TAC] THEN
  MATCH_MP_TAC(TAUT `p /\ (p ==> q) ==> p /\ q`) THEN CONJ_TAC THENL
   [FORMULA_TAC COMPLETED_UNFOLDED; DISCH_TAC THEN FORMULA_TAC UNFOLDED_ADDEND]);;

(* The theorem about a step's program, from its statement. `each_lane` gets what that says of a lane l. *)
let lane_step name program each_lane =
  let routines = map definition_of
   [`add_staged_program wide`; `unfold_lanes_program wide`; `fold_lanes_program wide`; `project_lanes_program wide`;
    `double_lanes_once_program wide`; `make_addend_lanes_program wide`; `add_addend_lanes_program wide`] in
  let _,[_; _; _; requires; ensures] = strip_comb(rand(concl(SPEC_ALL(assoc name kernel_statements)))) in
  let at_lane = DISCH_THEN(fun bound -> ASSUME_TAC bound THEN AT_LANE_TAC bound) in
  prove_step
   (vsubst [program,`program:program`; requires,`requires:(num->int)->bool`; ensures,`ensures:(num->int)->(num->int)->bool`]
     `!m. requires m ==> wp program (\m'. ensures m m') m`)
   (REPEAT STRIP_TAC THEN RUN_TAC routines THEN REPEAT CONJ_TAC THEN TRY(FIRST_ASSUM ACCEPT_TAC ORELSE REFL_TAC) THEN
    REPEAT GEN_TAC THEN TRY(GEN_REWRITE_TAC I [IMP_CONJ]) THEN at_lane THEN each_lane);;

(* Names the logarithm of a point that the goal assumes. *)
let NAME_POINT_THEN unfold logarithm next =
  TRY(GEN_REWRITE_TAC I [IMP_CONJ]) THEN
  DISCH_THEN(X_CHOOSE_THEN logarithm (CONJUNCTS_THEN2 SUBST1_TAC next) o GEN_REWRITE_RULE I [unfold]);;

let NAME_SUM_TAC logarithm form =
  NAME_POINT_THEN IS_COMPLETED logarithm
    (ASSUME_TAC o find (free_in form o concl) o CONJUNCTS o MATCH_MP COMPLETED_FORMS);;

let ADD_LANES_VARTIME_KERNEL = lane_step "add_lanes_vartime" `add_lanes_vartime_kernel_program wide`
 (NAME_SUM_TAC `a:int` `unfolded` THEN NAME_POINT_THEN IS_ADDEND `b:int` ASSUME_TAC THEN
  REWRITE_TAC[NEGATED_POINT; POINT_ADD] THEN MATCH_MP_TAC COMPLETED_POINT THEN
  BY_SIGN_TAC THEN FORMULA_TAC UNFOLDED_SUM);;

let DOUBLE_LANES_VARTIME_KERNEL = lane_step "double_lanes_vartime" `double_lanes_vartime_kernel_program wide`
 (NAME_SUM_TAC `a:int` `projective` THEN REWRITE_TAC[POINT_ADD; INT_ARITH `a + a = &2 * a`] THEN
  MATCH_MP_TAC COMPLETED_POINT THEN FORMULA_TAC NEGATED_DOUBLING);;

let MERGE_LANES_VARTIME_KERNEL = lane_step "merge_lanes_vartime" `merge_lanes_vartime_kernel_program wide`
 (NAME_SUM_TAC `a:int` `unfolded` THEN NAME_SUM_TAC `b:int` `addend` THEN
  REWRITE_TAC[POINT_ADD] THEN MATCH_MP_TAC COMPLETED_POINT THEN
  SUBGOAL_THEN (slots `value m6 TA 4 === &2 * d25519`) ASSUME_TAC THENL
   [ASM_REWRITE_TAC[] THEN MODP_DECIDE_TAC[D25519_MODP]; ALL_TAC] THEN
  FIRST_ASSUM(fun signs -> RULE_ASSUM_TAC(REWRITE_RULE[check ((=) `&0` o rhs o concl) signs; WORD_OF_ZERO])) THEN
  FORMULA_TAC UNFOLDED_SUM);;

let EXTEND_LANES_VARTIME_KERNEL = lane_step "extend_lanes_vartime" `extend_lanes_vartime_kernel_program wide`
 (REPEAT(CONJ_TAC THENL [ASM_REWRITE_TAC[GSYM tight]; ALL_TAC]) THEN GEN_TAC THEN
  NAME_POINT_THEN IS_COMPLETED `a:int` ASSUME_TAC THEN MATCH_MP_TAC EXTENDED_POINT THEN FORMULA_TAC COMPLETED_EXTENDED);;
