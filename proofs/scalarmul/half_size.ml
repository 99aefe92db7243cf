(* Verification with half-size scalars (Antipa and others, 2005; Pornin, 2020). Multiplying the
   equation by v loses nothing, because v is prime to the order 8L of the whole group. *)

needs "group/points.ml";;

prioritize_int();;

let L25519_PRIME = REWRITE_RULE[LIBRARY_CONSTANTS] PRIME_N25519;;

let COPRIME_GROUP_ORDER = prove
 (`!v. v rem &2 = &1 /\ abs v < &l25519 ==> coprime(v,&8 * &l25519)`,
  REWRITE_TAC[INT_REM_2_DIVIDES] THEN
  REWRITE_TAC[FORALL_INT_CASES; INT_COPRIME_LNEG; INT_DIVIDES_RNEG; INT_ABS_NEG; INT_ABS_NUM] THEN
  REWRITE_TAC[INT_OF_NUM_CLAUSES; GSYM num_coprime; GSYM num_divides; DIVIDES_2; NOT_EVEN] THEN
  REPEAT STRIP_TAC THEN
  ASM_REWRITE_TAC[COPRIME_RMUL; ARITH_RULE `8 = 2 EXP 3`; COPRIME_REXP; COPRIME_2] THEN
  ASM_MESON_TAC[PRIME_COPRIME_LT; L25519_PRIME; LE_1; ODD]);;

(* With s = v S mod L, [c]([s]B - [v]R - [u]A) is the identity exactly when the full equation
   holds, for A = point a and R = point r of any order. *)
let HALF_SIZE_EQUATION = prove
 (`!c a r S k u v s.
     v rem &2 = &1 /\ abs v < &l25519 /\
     (u == v * &k) (mod (&8 * &l25519)) /\ (s == v * &S) (mod &l25519)
     ==> (point(&c * (s * base_log - v * r - u * a)) = point(&0) <=>
          group_equation c (point a) (point r) S k)`,
  REPEAT STRIP_TAC THEN REWRITE_TAC[group_equation; BASE_LOG; POINT_MUL; POINT_ADD; POINT_EQ] THEN
  MP_TAC(SPEC `v:int` COPRIME_GROUP_ORDER) THEN ASM_REWRITE_TAC[] THEN
  DISCH_THEN(fun th ->
    GEN_REWRITE_TAC RAND_CONV [GSYM(MATCH_MP INT_CONG_MUL_LCANCEL_EQ th)]) THEN
  SUBGOAL_THEN `(s * base_log == v * &S * base_log) (mod (&8 * &l25519))` MP_TAC THENL
   [ASM_REWRITE_TAC[GSYM POINT_EQ; INT_MUL_ASSOC; BASE_MULTIPLES_EQ];
    UNDISCH_TAC `(u == v * &k) (mod (&8 * &l25519))` THEN
    SPEC_TAC(`&8 * &l25519`,`n:int`) THEN INTEGER_TAC]);;
