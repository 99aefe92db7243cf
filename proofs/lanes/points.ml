(* The point formulas in lanes: each lane is the scalar formula over again. *)

needs "group/addition.ml";;
needs "lanes/tactics.ml";;
needs "scalarmul/lookup.ml";;

prioritize_int();;

abbreviation
 `in_slots wide l m (a,b,c,d) =
    lane wide l (value m a 40),lane wide l (value m b 40),lane wide l (value m c 40),lane wide l (value m d 40)`;;

abbreviation
 `all_loose wide m (a,b,c,d) <=>
    loose wide (value m a 40) /\ loose wide (value m b 40) /\ loose wide (value m c 40) /\ loose wide (value m d 40)`;;

(* (Y + X, Y - X, Z, T). *)
let unfolded = new_definition
 `unfolded a (p,m,z,t) <=> ~(z === &0) /\ p === (py a + px a) * z /\ m === (py a - px a) * z /\ t === px a * py a * z`;;

(* The accumulator of each lane l holds the point `a l`, in one of its three forms. *)
abbreviation(named
 `sums wide a m <=>
    all_loose wide m (LE,LF,LG,LH) /\ in_lanes wide (\l. completed (a l) (in_slots wide l m (LE,LF,LG,LH)))`);;

abbreviation(named
 `unfolded_sums wide a m <=>
    all_loose wide m (LX,LD,LZ,LT) /\ carried wide (value m LZ 40) /\
    in_lanes wide (\l. unfolded (a l) (in_slots wide l m (LX,LD,LZ,LT)))`);;

abbreviation(named
 `projective_sums wide a m <=>
    carried wide (value m LX 40) /\ carried wide (value m LY 40) /\ carried wide (value m LZ 40) /\
    loose wide (value m LX 40) /\ loose wide (value m LY 40) /\ loose wide (value m LZ 40) /\
    in_lanes wide (\l. projective (a l) (lane wide l (value m LX 40),lane wide l (value m LY 40),
                                         lane wide l (value m LZ 40)))`);;

abbreviation
 `addends wide b m places <=> all_loose wide m places /\ in_lanes wide (\l. addend (b l) (in_slots wide l m places))`;;

abbreviation(named `sign_of m l = word_of l (value m LANE_SIGNS 8)`);;
abbreviation(named `magnitude_of m l = word_of l (value m LANE_MAGNITUDES 8)`);;

let POINT_COMPLETED = prove
 (`!a e f g h. e === px a /\ f === &1 /\ g === &1 /\ h === py a ==> completed a (e,f,g,h)`,
  REWRITE_TAC[completed] THEN REPEAT GEN_TAC THEN STRIP_TAC THEN
  REPEAT(CONJ_TAC THENL [MODP_REPLACE_TAC `&1` [] THEN NONZERO_TAC[]; ALL_TAC]) THEN CONJ_TAC THEN MODP_TAC[]);;

let SET_DENOMINATORS = definition_of `set_denominators_program wide`;;

let PROJECT_LANES = prove
 (slots `!a m. sums wide a m ==> wp (project_lanes_program wide) (\m'. projective_sums wide a m') m`,
  REPEAT STRIP_TAC THEN RUN_TAC[] THEN LANES_TAC(FORMULA_TAC COMPLETED_PROJECTIVE));;

let NEGATED_DOUBLING = prove
 (`!a x y z e f g h.
     projective a (x,y,z) /\
     h === x pow 2 + y pow 2 /\ e === (x + y) pow 2 - h /\ g === y pow 2 - x pow 2 /\ f === &2 * z pow 2 - g
     ==> completed (&2 * a) (e,f,g,h)`,
  REPEAT STRIP_TAC THEN SUBGOAL_THEN `completed (&2 * a) (--e,f,--g,h)` MP_TAC THENL
   [FORMULA_TAC DOUBLING_FORMULA; SIMP_TAC[completed; MODP_NEG_EQ_0; MODP_RULE `--e === x * --g <=> e === x * g`]]);;

let DOUBLE_LANES = prove
 (slots
  `!n a m. value m INNER 1 = &n /\ ~(n = 0) /\ sums wide a m
           ==> wp (double_lanes_program wide) (\m'. sums wide (\l. &2 pow n * a l) m') m`,
  REPEAT STRIP_TAC THEN RUN_TAC[] THEN LOOP_TAC `n:num` (slots `\i m. sums wide (\l. &2 pow (n - i) * a l) m`) THENL
   [ASM_REWRITE_TAC[SUB_REFL; INT_POW; INT_MUL_LID];
    RUN_TAC[SPEC `\l:num. &2 pow (n - (i + 1)) * a l` PROJECT_LANES; definition_of `double_lanes_once_program wide`] THEN
    ASM_SIMP_TAC[ARITH_RULE `i < n ==> n - i = SUC(n - (i + 1))`; INT_POW; GSYM INT_MUL_ASSOC] THEN
    LANES_TAC(FORMULA_TAC NEGATED_DOUBLING);
    RULE_ASSUM_TAC(REWRITE_RULE[SUB_0]) THEN ASM_REWRITE_TAC[]]);;

let COMPLETED_UNFOLDED = prove
 (`!a e f g h p m z t.
     completed a (e,f,g,h) /\ p === g * h + e * f /\ m === g * h - e * f /\ z === f * g /\ t === e * h
     ==> unfolded a (p,m,z,t)`,
  REWRITE_TAC[completed; unfolded] THEN REPEAT GEN_TAC THEN STRIP_TAC THEN CONJ_TAC THENL
   [MODP_REPLACE_TAC `f * g` [] THEN NONZERO_TAC[]; REPEAT CONJ_TAC THEN MODP_TAC[]]);;

let UNFOLD_LANES = prove
 (slots `!a m. sums wide a m ==> wp (unfold_lanes_program wide) (\m'. unfolded_sums wide a m') m`,
  REPEAT STRIP_TAC THEN RUN_TAC[] THEN LANES_TAC(FORMULA_TAC COMPLETED_UNFOLDED));;

let UNFOLDED_SUM = prove
 (`!a b p m z t p' m' d w e f g h.
     unfolded a (p,m,z,t) /\ addend b (p',m',d,w) /\
     e === p * p' - m * m' /\ f === z * w - t * d /\ g === z * w + t * d /\ h === p * p' + m * m'
     ==> completed (a + b) (e,f,g,h)`,
  REWRITE_TAC[unfolded] THEN REPEAT STRIP_TAC THEN
  SUBGOAL_THEN `extended a (px a * z,py a * z,z,t)` ASSUME_TAC THENL
   [ASM_REWRITE_TAC[extended; projective; MODP_REFL]; FORMULA_TAC ADDITION_FORMULA]);;

(* The two cases of lane l's sign. In the second, the assumed addend is negated. *)
let BY_SIGN_TAC =
  let negated = prove(`addend b (p,m,d,w) ==> addend (--b) (m,p,--d,w)`,MESON_TAC[ADDEND_NEG; MODP_REFL]) in
  ASM_CASES_TAC(slots `sign_of m l = &0`) THEN FIRST_ASSUM(fun th -> REWRITE_TAC[with_sign; th]) THENL
   [ALL_TAC; FIRST_X_ASSUM(ASSUME_TAC o MATCH_MP negated)];;

(* LZ has been multiplied by w. *)
let FOLD_LANES = prove
 (slots
  `!a b z w m.
     all_loose wide m (LX,LD,LT,LA) /\ loose wide (value m LB 40) /\ loose wide (value m LC 40) /\
     carried wide (value m LZ 40) /\
     in_lanes wide (\l. unfolded (a l) (lane wide l (value m LX 40),lane wide l (value m LD 40),z l,
                                        lane wide l (value m LT 40)) /\
                        addend (b l) (lane wide l (value m LA 40),lane wide l (value m LB 40),
                                      lane wide l (value m LC 40),w l) /\
                        lane wide l (value m LZ 40) === z l * w l)
     ==> wp (fold_lanes_program wide) (\m'. sums wide (\l. a l + with_sign (sign_of m l) (b l)) m') m`,
  REPEAT STRIP_TAC THEN RUN_TAC[] THEN LANES_TAC(BY_SIGN_TAC THEN FORMULA_TAC UNFOLDED_SUM));;

let ADD_ADDEND_LANES = prove
 (slots
  `!a b m. unfolded_sums wide a m /\ addends wide b m (LA,LB,LC,LW)
           ==> wp (add_addend_lanes_program wide) (\m'. sums wide (\l. a l + with_sign (sign_of m l) (b l)) m') m`,
  let ghosts = [`a:num->int`; `b:num->int`; `\l. lane wide l (value m LZ 40)`; `\l. lane wide l (value m LW 40)`] in
  REPEAT STRIP_TAC THEN RUN_TAC[SPECL (map slots ghosts) FOLD_LANES] THEN LANES_TAC(ASM_REWRITE_TAC[]));;

let ADDEND_CONG = prove
 (`!a p m d w p' m' d'. addend a (p,m,d,w) /\ p' === p /\ m' === m /\ d' === d ==> addend a (p',m',d',w)`,
  REWRITE_TAC[addend] THEN REPEAT GEN_TAC THEN STRIP_TAC THEN ASM_REWRITE_TAC[] THEN REPEAT CONJ_TAC THEN ASM_MODP_TAC[]);;

(* Adds the signed digit `d l` times the point `u l`. *)
let ADD_STAGED = prove
 (slots
  `!a d u m.
     sums wide a m /\
     in_lanes wide (\l. d l = if sign_of m l = &0 then magnitude_of m l else --(magnitude_of m l)) /\
     in_lanes wide (\l. addend (magnitude_of m l * u l)
                          (number_in (value m STAGED0 32) l,number_in (value m STAGED1 32) l,
                           number_in (value m STAGED2 32) l,&1))
     ==> wp (add_staged_program wide) (\m'. sums wide (\l. a l + d l * u l) m') m`,
  let ghosts = [`a:num->int`; `\l. magnitude_of m l * u l`; `\l. lane wide l (value m1 LZ 40)`; `\l:num. &1`] in
  REPEAT STRIP_TAC THEN RUN_TAC[SPEC `a:num->int` UNFOLD_LANES; SPECL (map slots ghosts) FOLD_LANES] THENL
   [LANES_TAC(ASM_REWRITE_TAC[INT_MUL_RID; MODP_REFL] THEN FORMULA_TAC ADDEND_CONG);
    LANES_TAC(SAME_POINT_TAC THEN FIRST_ASSUM(fun th -> REWRITE_TAC[MATCH_MP SIGNED_DIGIT th]))]);;

let UNFOLDED_ADDEND = prove
 (`!a p m z t d w. unfolded a (p,m,z,t) /\ d === &2 * d25519 * t /\ w === &2 * z ==> addend a (p,m,d,w)`,
  REWRITE_TAC[unfolded; addend] THEN REPEAT GEN_TAC THEN STRIP_TAC THEN CONJ_TAC THENL
   [MODP_REPLACE_TAC `&2 * z` [] THEN NONZERO_TAC[]; REPEAT CONJ_TAC THEN MODP_TAC[]]);;

let MAKE_ADDEND_LANES = prove
 (slots
  `!a m. sums wide a m
         ==> wp (make_addend_lanes_program wide) (\m'. unfolded_sums wide a m' /\ addends wide a m' (LX,LD,LE,LF)) m`,
  REPEAT STRIP_TAC THEN RUN_TAC[SPEC `a:num->int` UNFOLD_LANES] THEN
  SUBGOAL_THEN (slots `value m2 TA 4 === &2 * d25519`) ASSUME_TAC THENL
   [ASM_REWRITE_TAC[] THEN MODP_DECIDE_TAC[D25519_MODP]; LANES_TAC(FORMULA_TAC UNFOLDED_ADDEND)]);;

(* ADD_ADDEND_LANES, where all the signs are plus. *)
let ADD_UNSIGNED_LANES = prove
 (slots
  `!a b m. unfolded_sums wide a m /\ addends wide b m (LA,LB,LC,LW) /\ value m LANE_SIGNS 8 = &0
           ==> wp (add_addend_lanes_program wide) (\m'. sums wide (\l. a l + b l) m') m`,
  REPEAT STRIP_TAC THEN MP_TAC(SPEC_ALL ADD_ADDEND_LANES) THEN ASM_REWRITE_TAC[WORD_OF_ZERO; with_sign]);;

let SUM_LANES = prove
 (slots
  `!a m. sums wide a m
         ==> wp (sum_lanes_program wide)
              (\m'. projective (lane_total wide a) (value m' PX 4,value m' PY 4,value m' PZ 4) /\ tight(value m' PY 4)) m`,
  let is_lane = prove(`!n. n MOD lane_count wide < lane_count wide`,GEN_TAC THEN REWRITE_TAC[MOD_LT_EQ] THEN LANE_ARITH_TAC) in
  let lane_0 = prove(`0 < lane_count wide`,LANE_ARITH_TAC) in
  (* Adds to each lane's point the one that is so many lanes further on. *)
  let add_apart points by =
    let further = vsubst [points,`a:num->int`; by,`by:num`] `\l. (a:num->int)((l + by) MOD lane_count wide)` in
    CALL_TAC(SPEC points MAKE_ADDEND_LANES) THEN CALL_TAC(SPECL [points; slots further] ADD_UNSIGNED_LANES) THEN
    PRECONDITIONS_BY(LANES_TAC(AT_LANE_TAC(SPEC (mk_binop `(+):num->num->num` `l:num` by) is_lane) THEN
                               READ_REWRITE_TAC[] THEN FIRST_ASSUM ACCEPT_TAC)) in
  let to_four_lanes =
    WHEN_TAC THEN POP_ASSUM(fun th -> MP_TAC th THEN VALUE_REWRITE_TAC[bit_field]) THEN
    DISJ_CASES_THEN (fun th -> ASSUME_TAC th THEN GEN_REWRITE_TAC (LAND_CONV o DEPTH_CONV) [th]) LANE_COUNTS THEN
    CONV_TAC(LAND_CONV INT_REDUCE_CONV) THEN REWRITE_TAC[] THENL
     [EXISTS_TAC `a:num->int`;
      RUN_TAC[] THEN add_apart `a:num->int` `4` THEN EXISTS_TAC `\l. a l + a((l + 4) MOD lane_count wide):int`] THEN
    BETA_TAC THEN REPEAT CONJ_TAC THEN TRY(FIRST_ASSUM ACCEPT_TAC) THEN
    ASM_REWRITE_TAC[lane_total] THEN CONV_TAC NUM_REDUCE_CONV THEN INT_ARITH_TAC in
  let pairs = `\l. b l + b((l + 2) MOD lane_count wide):int` in
  let all = slots(vsubst [pairs,`c:num->int`] `\l. c l + c((l + 1) MOD lane_count wide):int`) in
  REPEAT STRIP_TAC THEN RUN_TAC[] THEN
  ASSERT_TAC(slots `\m'. ?b. sums wide b m' /\ lane_total wide a = b 0 + b 1 + b 2 + b 3`) THENL
   [to_four_lanes; CHOOSE_FUNCTION_TAC `b:num->int`] THEN
  add_apart `b:num->int` `2` THEN add_apart pairs `1` THEN CALL_TAC(SPEC all PROJECT_LANES) THEN
  CONJ_TAC THENL [AT_LANE_TAC lane_0; FIRST_ASSUM ACCEPT_TAC] THEN
  ASM_REWRITE_TAC[] THEN SAME_POINT_TAC THEN EACH_LANE_COUNT_TAC THEN INT_ARITH_TAC);;
