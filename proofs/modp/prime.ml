(* What follows from p being prime: no zero divisors, and division by Fermat's little theorem. *)

needs "EC/edwards25519.ml";;
needs "modp/evaluate.ml";;

prioritize_int();;

let P25519_IS_LIBRARY_PRIME = prove(`p_25519 = p25519`,REWRITE_TAC[P_25519; p25519]);;

let P25519_PRIME = REWRITE_RULE[P25519_IS_LIBRARY_PRIME] PRIME_P25519;;

let MODP_0_DIVIDES = prove
 (`!x. x === &0 <=> p25519 divides num_of_int(abs x)`,
  SIMP_TAC[num_divides; INT_OF_NUM_OF_INT; INT_ABS_POS; INT_DIVIDES_ABS] THEN
  REWRITE_TAC[modp; INT_CONG_0_DIVIDES]);;

let MODP_MUL_EQ_0 = prove
 (`!x y. x * y === &0 <=> x === &0 \/ y === &0`,
  REWRITE_TAC[MODP_0_DIVIDES; INT_ABS_MUL] THEN
  REWRITE_TAC[FORALL_INT_CASES; INT_ABS_NEG; INT_ABS_NUM; INT_OF_NUM_MUL; NUM_OF_INT_OF_NUM] THEN
  SIMP_TAC[PRIME_DIVPROD_EQ; P25519_PRIME]);;

let MODP_SQUARE_EQ_0 = prove
 (`!x. x pow 2 === &0 <=> x === &0`,
  REWRITE_TAC[INT_POW_2; MODP_MUL_EQ_0]);;

let MODP_NEG_EQ_0 = MODP_RULE `!x. --x === &0 <=> x === &0`;;

let MODP_SMALL_NONZERO = prove
 (`~(&1 === &0) /\ ~(&2 === &0)`,
  MODP_DECIDE_TAC[]);;

let MODP_CANCEL = prove
 (`!c x y. ~(c === &0) /\ c * x === c * y ==> x === y`,
  ONCE_REWRITE_TAC[GSYM MODP_SUB_0] THEN
  REWRITE_TAC[GSYM INT_SUB_LDISTRIB; MODP_MUL_EQ_0; INT_SUB_RZERO] THEN MESON_TAC[]);;

let MODP_SQUARES_EQ = prove
 (`!x y. x pow 2 === y pow 2 <=> x === y \/ x === --y`,
  ONCE_REWRITE_TAC[GSYM MODP_SUB_0] THEN REWRITE_TAC[GSYM MODP_MUL_EQ_0] THEN
  REPEAT GEN_TAC THEN AP_THM_TAC THEN AP_TERM_TAC THEN INT_ARITH_TAC);;

(* Shows that a product is not zero from the assumptions and facts about its factors. *)
let NONZERO_TAC facts =
  ASM_REWRITE_TAC([MODP_MUL_EQ_0; MODP_SQUARE_EQ_0; MODP_NEG_EQ_0; MODP_SMALL_NONZERO] @ facts);;

(* Multiplies both sides of the goal by such a product. *)
let MODP_SCALE_TAC factor facts =
  MATCH_MP_TAC(SPEC factor MODP_CANCEL) THEN CONJ_TAC THENL
   [NONZERO_TAC facts THEN FAIL_TAC "MODP_SCALE_TAC: the factor may be zero"; ALL_TAC];;

let MODP_FERMAT = prove
 (`!x. ~(x === &0) ==> x pow (p25519 - 1) === &1`,
  GEN_TAC THEN
  SUBGOAL_THEN `?n. x === &n` STRIP_ASSUME_TAC THENL
   [EXISTS_TAC `num_of_int(x rem &p25519)` THEN
    SIMP_TAC[INT_OF_NUM_OF_INT; REM_P25519_BOUNDS; MODP_REM; MODP_REFL];
    ALL_TAC] THEN
  DISCH_TAC THEN
  SUBGOAL_THEN `~(&n === &0)` MP_TAC THENL [ASM_MESON_TAC[MODP_TRANS]; ALL_TAC] THEN
  REWRITE_TAC[MODP_0_DIVIDES; INT_ABS_NUM; NUM_OF_INT_OF_NUM] THEN DISCH_TAC THEN
  MATCH_MP_TAC MODP_TRANS THEN EXISTS_TAC `&n pow (p25519 - 1)` THEN
  ASM_SIMP_TAC[MODP_POW] THEN REWRITE_TAC[modp; INT_OF_NUM_POW; GSYM num_congruent] THEN
  ASM_MESON_TAC[FERMAT_LITTLE_PRIME; P25519_PRIME; PRIME_COPRIME_EQ; COPRIME_SYM]);;

let MODP_INVERSE = prove
 (`!x. ~(x === &0) ==> x * x pow (p25519 - 2) === &1`,
  SUBGOAL_THEN `SUC(p25519 - 2) = p25519 - 1` ASSUME_TAC THENL
   [REWRITE_TAC[P25519_VALUE] THEN CONV_TAC NUM_REDUCE_CONV;
    ASM_REWRITE_TAC[GSYM(CONJUNCT2 INT_POW); MODP_FERMAT]]);;

let FIELD_DIV_BOUNDS = prove
 (`!a b. &0 <= field_div a b /\ field_div a b < &p25519`,
  REWRITE_TAC[field_div; REM_P25519_BOUNDS]);;

let FIELD_DIV_MUL = prove
 (`!a b. ~(b === &0) ==> field_div a b * b === a`,
  REPEAT GEN_TAC THEN DISCH_THEN(MP_TAC o MATCH_MP MODP_INVERSE) THEN
  REWRITE_TAC[field_div] THEN SPEC_TAC(`b pow (p25519 - 2)`,`i:int`) THEN
  REPEAT STRIP_TAC THEN ASM_MODP_TAC[]);;

let FIELD_DIV_CONG = prove
 (`!a b a' b'. a === a' /\ b === b' ==> field_div a b = field_div a' b'`,
  SIMP_TAC[field_div; REM_EQ_MODP; MODP_MUL; MODP_POW]);;

let FIELD_DIV_UNIQUE = prove
 (`!a b x. ~(b === &0) /\ a === x * b /\ &0 <= x /\ x < &p25519 ==> field_div a b = x`,
  REPEAT STRIP_TAC THEN MATCH_MP_TAC MODP_IMP_EQ THEN ASM_REWRITE_TAC[FIELD_DIV_BOUNDS] THEN
  MODP_SCALE_TAC `b:int` [] THEN
  MP_TAC(SPEC_ALL FIELD_DIV_MUL) THEN ASM_REWRITE_TAC[] THEN DISCH_TAC THEN ASM_MODP_TAC[]);;

(* This holds for a zero divisor too. *)
let FIELD_DIV_SCALE = prove
 (`!c a b a' b'. ~(c === &0) /\ a' === c * a /\ b' === c * b ==> field_div a' b' = field_div a b`,
  REPEAT STRIP_TAC THEN TRANS_TAC EQ_TRANS `field_div (c * a) (c * b)` THEN
  CONJ_TAC THENL [MATCH_MP_TAC FIELD_DIV_CONG THEN ASM_REWRITE_TAC[]; ALL_TAC] THEN
  FIRST_ASSUM(MP_TAC o MATCH_MP MODP_INVERSE) THEN
  REWRITE_TAC[field_div; REM_EQ_MODP; INT_POW_MUL] THEN
  MAP_EVERY SPEC_TAC [`b pow (p25519 - 2)`,`i:int`; `c pow (p25519 - 2)`,`j:int`] THEN
  REPEAT STRIP_TAC THEN ASM_MODP_TAC[]);;

(* Evaluates `field_div a b` by checking a quotient found outside the logic. *)
let FIELD_DIV_CONV known tm =
  let a = lhand tm and b = rand tm in
  let value x = modp_value(MODP_EVALUATE known x) in
  let th = SPECL [a; b; mk_intconst(modp_quotient (value a) (value b))] FIELD_DIV_UNIQUE in
  MP th (prove(lhand(concl th),
    MODP_DECIDE_TAC known THEN REWRITE_TAC[P25519_VALUE] THEN CONV_TAC INT_REDUCE_CONV));;
