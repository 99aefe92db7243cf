(* Slot programs, and their weakest preconditions for total correctness. *)

needs "slots/frame.ml";;

parse_as_infix(">>",(14,"right"));;

(* An operation has the ranges that it may write, a precondition, and a relation from the frame
   before to the frame after. *)
let program_INDUCT,program_RECURSION = define_type
 "program = Op ((num#num)list) ((num->int)->bool) ((num->int)->(num->int)->bool)
          | >> program program
          | Call program
          | When num program
          | Repeat num program";;

let performs = new_definition
 `performs ranges pre rel Q m <=>
    pre m /\ !new. rel m (mix ranges new m) ==> Q(mix ranges new m)`;;

let decrement = new_definition
 `decrement c = performs [c,1] (\m. &1 <= value m c 1) (\m m'. value m' c 1 = value m c 1 - &1)`;;

(* The loop ends within so many turns. *)
let turns = define
 `(turns body c 0 Q (m:num->int) <=> F) /\
  (turns body c (SUC n) Q m <=>
     body (decrement c (\m'. if value m' c 1 = &0 then Q m' else turns body c n Q m')) m)`;;

let wp = new_recursive_definition program_RECURSION
 `wp (Op ranges pre rel) = performs ranges pre rel /\
  wp (p >> q) = (\Q. wp p (wp q Q)) /\
  wp (Call p) = wp p /\
  wp (When flag p) = (\Q m. if value m flag 1 = &0 then Q m else wp p Q m) /\
  wp (Repeat c p) = (\Q m. turns (wp p) c (num_of_int(value m c 1)) Q m)`;;

let writes_within = new_recursive_definition program_RECURSION
 `(writes_within R (Op ranges pre rel) <=> ALL (covers R) ranges) /\
  (writes_within R (p >> q) <=> writes_within R p /\ writes_within R q) /\
  (writes_within R (Call p) <=> writes_within R p) /\
  (writes_within R (When flag p) <=> writes_within R p) /\
  (writes_within R (Repeat c p) <=> covers R (c,1) /\ writes_within R p)`;;

let same_outside = new_definition
 `same_outside R (m:num->int) m' <=> !i. ~inside R i ==> m' i = m i`;;

let SAME_OUTSIDE_MIX = prove
 (`!R m m'. same_outside R m m' <=> mix R m' m = m'`,
  REWRITE_TAC[same_outside; FUN_EQ_THM; mix] THEN MESON_TAC[]);;

let ALL_COVERS = prove
 (`!R i ranges. ALL (covers R) ranges /\ inside ranges i ==> inside R i`,
  GEN_TAC THEN GEN_TAC THEN MATCH_MP_TAC list_INDUCT THEN
  REWRITE_TAC[FORALL_PAIR_THM; ALL; inside; covers] THEN MESON_TAC[]);;

(* Monotony and framing in one: the stronger postcondition may assume that little has changed. *)
let frames = new_definition
 `frames R t <=>
    !P Q m0 m. same_outside R m0 m /\ t P m /\ (!m'. same_outside R m0 m' /\ P m' ==> Q m')
               ==> t Q m`;;

let FRAMES_PERFORMS = prove
 (`ALL (covers R) ranges ==> frames R (performs ranges pre rel)`,
  REWRITE_TAC[frames; performs] THEN REPEAT STRIP_TAC THEN ASM_REWRITE_TAC[] THEN
  FIRST_X_ASSUM MATCH_MP_TAC THEN ASM_SIMP_TAC[] THEN
  UNDISCH_TAC `same_outside R m0 m` THEN REWRITE_TAC[same_outside; mix] THEN
  ASM_MESON_TAC[ALL_COVERS]);;

let FRAMES_TAC th =
  MATCH_MP_TAC(REWRITE_RULE[frames] th) THEN ONCE_REWRITE_TAC[SWAP_EXISTS_THM] THEN
  EXISTS_TAC `m0:num->int` THEN
  FIRST_X_ASSUM(fun fact -> EXISTS_TAC(lhand(concl fact)) THEN
                            CONJ_TAC THENL [FIRST_ASSUM ACCEPT_TAC; ALL_TAC] THEN
                            CONJ_TAC THENL [ACCEPT_TAC fact; ALL_TAC]) THEN
  REPEAT STRIP_TAC;;

let FRAMES_TURNS = prove
 (`frames R t /\ frames R (decrement c) ==> !n. frames R (turns t c n)`,
  STRIP_TAC THEN INDUCT_TAC THEN REWRITE_TAC[frames; turns] THEN REPEAT STRIP_TAC THEN
  FRAMES_TAC(ASSUME `frames R t`) THEN FRAMES_TAC(ASSUME `frames R (decrement c)`) THEN
  POP_ASSUM MP_TAC THEN REWRITE_TAC[] THEN COND_CASES_TAC THEN ASM_SIMP_TAC[] THEN DISCH_TAC THEN
  FRAMES_TAC(ASSUME `frames R (turns t c n)`) THEN ASM_SIMP_TAC[]);;

let WP_FRAMES = prove
 (`!R p. writes_within R p ==> frames R (wp p)`,
  GEN_TAC THEN MATCH_MP_TAC program_INDUCT THEN
  SIMP_TAC[writes_within; wp; FRAMES_PERFORMS] THEN REPEAT CONJ_TAC THENL
   [MAP_EVERY X_GEN_TAC [`p:program`; `q:program`] THEN
    DISCH_THEN(fun ih -> STRIP_TAC THEN MP_TAC ih) THEN ASM_REWRITE_TAC[] THEN STRIP_TAC THEN
    REWRITE_TAC[frames] THEN REPEAT STRIP_TAC THEN
    FRAMES_TAC(ASSUME `frames R (wp p)`) THEN FRAMES_TAC(ASSUME `frames R (wp q)`) THEN
    ASM_SIMP_TAC[];
    REWRITE_TAC[frames] THEN MESON_TAC[];
    MAP_EVERY X_GEN_TAC [`c:num`; `p:program`] THEN REPEAT STRIP_TAC THEN
    SUBGOAL_THEN `!n. frames R (turns (wp p) c n)` MP_TAC THENL
     [MATCH_MP_TAC FRAMES_TURNS THEN ASM_SIMP_TAC[decrement; FRAMES_PERFORMS; ALL];
      REWRITE_TAC[frames] THEN MESON_TAC[]]]);;

(* Using a routine's theorem. *)
let WP_USE = prove
 (`writes_within R p
   ==> wp p P m /\ (!new. P(mix R new m) ==> Q(mix R new m)) ==> wp p Q m`,
  DISCH_THEN(MP_TAC o REWRITE_RULE[frames] o MATCH_MP WP_FRAMES) THEN
  DISCH_THEN(fun th -> STRIP_TAC THEN
    MATCH_MP_TAC(SPECL [`P:(num->int)->bool`; `Q:(num->int)->bool`; `m:num->int`] th)) THEN
  CONJ_TAC THENL [REWRITE_TAC[same_outside]; ASM_MESON_TAC[SAME_OUTSIDE_MIX]]);;

let MIX_AGAIN = prove
 (`mix [c,1] last (mix R new (mix (CONS (c,1) R) first m)) =
   mix (CONS (c,1) R) (mix [c,1] last new) m`,
  REWRITE_TAC[FUN_EQ_THM; mix; inside] THEN MESON_TAC[]);;

let VALUE_COUNTER = prove
 (`value (mix (CONS (c,1) R) new m) c 1 = value new c 1`,
  REWRITE_TAC[VALUE_1; mix; inside; LE_REFL; ARITH_RULE `c < c + 1`]);;

(* Inv i holds when i turns are left. *)
let WP_REPEAT = prove
 (`writes_within R p /\ avoids R (c,1)
   ==> value m c 1 = &n /\ ~(n = 0) /\ Inv n m /\
       (!i new. i < n /\ value new c 1 = &i + &1 /\ Inv (i + 1) (mix (CONS (c,1) R) new m)
                ==> wp p (\m'. !last. Inv i (mix [c,1] last m')) (mix (CONS (c,1) R) new m)) /\
       (!new. Inv 0 (mix (CONS (c,1) R) new m) ==> Q(mix (CONS (c,1) R) new m))
       ==> wp (Repeat c p) Q m`,
  REPEAT STRIP_TAC THEN ASM_REWRITE_TAC[wp; NUM_OF_INT_OF_NUM] THEN
  SUBGOAL_THEN
   `!i first. ~(i = 0) /\ i <= n /\ value first c 1 = &i /\ Inv i (mix (CONS (c,1) R) first m)
              ==> turns (wp p) c i Q (mix (CONS (c,1) R) first m)`
  (MP_TAC o SPECL [`n:num`; `m:num->int`]) THENL
   [ALL_TAC;
    SUBGOAL_THEN `mix (CONS (c,1) R) m m = m` (fun th -> ASM_REWRITE_TAC[th; LE_REFL]) THEN
    REWRITE_TAC[FUN_EQ_THM; mix; COND_ID]] THEN
  INDUCT_TAC THEN REWRITE_TAC[turns; LE_SUC_LT] THEN
  REWRITE_TAC[ADD1; GSYM INT_OF_NUM_ADD] THEN REPEAT STRIP_TAC THEN
  FIRST_ASSUM(MATCH_MP_TAC o GEN_ALL o MATCH_MP WP_USE) THEN
  EXISTS_TAC `\m'. !last. (Inv:num->(num->int)->bool) i (mix [c,1] last m')` THEN
  CONJ_TAC THENL [ASM_SIMP_TAC[]; REWRITE_TAC[decrement; performs; MIX_AGAIN]] THEN
  ASM_SIMP_TAC[VALUE_MIX_OLD; VALUE_COUNTER; INT_ARITH `(x + &1) - &1:int = x`] THEN
  REPEAT STRIP_TAC THENL [INT_ARITH_TAC; REWRITE_TAC[INT_OF_NUM_EQ]] THEN
  COND_CASES_TAC THENL [ASM_MESON_TAC[]; FIRST_X_ASSUM MATCH_MP_TAC] THEN
  ASM_SIMP_TAC[VALUE_COUNTER; LT_IMP_LE]);;
