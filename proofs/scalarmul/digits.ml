(* Reading a scalar from the top, by shifting a 256-bit slot to the left. *)

needs "slots/solvers.ml";;

prioritize_int();;

(* The number in the top n bits. *)
let leading = new_definition `leading n a = a div &2 pow (256 - n)`;;

let LEADING_BOUND = prove
 (`!n m a. n <= 256 ==> &0 <= leading n (value m a 4) /\ leading n (value m a 4) < &2 pow n`,
  SIMP_TAC[leading; INT_LE_DIV_EQ; INT_DIV_LT_EQ; INT_LT_POW2; INT_MUL_RZERO] THEN
  SIMP_TAC[GSYM INT_POW_ADD; SUB_ADD] THEN REWRITE_TAC[ARITH_RULE `256 = 64 * 4`; VALUE_BOUND]);;

let LEADING_ALL = prove
 (`!a. leading 256 a = a`,
  REWRITE_TAC[leading; SUB_REFL; INT_POW; INT_DIV_1]);;

let TAKE_LEADING = prove
 (`!b d a a'. &2 pow 256 * d + a' = &2 pow b * a
              ==> !n. n + b <= 256 ==> leading (n + b) a = d * &2 pow n + leading n a'`,
  REPEAT GEN_TAC THEN REWRITE_TAC[INT_ARITH `x + a' = y <=> a' = y - x`] THEN
  DISCH_THEN SUBST1_TAC THEN GEN_TAC THEN REWRITE_TAC[LE_EXISTS; leading] THEN
  DISCH_THEN(X_CHOOSE_THEN `e:num` SUBST1_TAC) THEN
  REWRITE_TAC[ADD_SUB2; ARITH_RULE `((n + b) + e) - n:num = b + e`; INT_POW_ADD] THEN
  REWRITE_TAC[INT_RING `b * a - ((n * b) * e) * d = b * (--(d * n) * e + a)`] THEN
  SIMP_TAC[GSYM INT_DIV_DIV; INT_POW_LE; INT_POS; INT_DIV_MUL; INT_DIV_MUL_ADD; INT_POW_EQ_0;
           INT_OF_NUM_EQ; ARITH_EQ] THEN
  INT_ARITH_TAC);;

(* If the top n bits are the low ones of k, the bit that falls out is the highest of those. *)
let TAKE_BIT = prove
 (`!d m a a0 k n.
     &2 pow 256 * d + value m a 4 = &2 pow 1 * a0 /\ leading (n + 1) a0 = k rem &2 pow (n + 1) /\
     n < 256
     ==> d = (k div &2 pow n) rem &2 /\ leading n (value m a 4) = k rem &2 pow n`,
  REPEAT GEN_TAC THEN STRIP_TAC THEN FIRST_ASSUM(MP_TAC o SPEC `n:num` o MATCH_MP TAKE_LEADING) THEN
  ASM_SIMP_TAC[ARITH_RULE `n < 256 ==> n + 1 <= 256`] THEN DISCH_TAC THEN
  MP_TAC(SPECL [`k rem &2 pow (n + 1)`; `&2 pow n`; `d:int`; `leading n (value m a 4)`]
    INT_DIVMOD_UNIQ) THEN
  ANTS_TAC THENL [ASM_SIMP_TAC[LEADING_BOUND; LT_IMP_LE; INT_ABS_POW; INT_ABS_NUM]; ALL_TAC] THEN
  SIMP_TAC[INT_POW_ADD; INT_POW_1; INT_REM_REM_MUL; INT_DIV_REM; INT_POW_LE; INT_POS]);;

(* A signed digit of b bits is the plain digit less 2^(b - 1). *)
let digit_bias = define
 `digit_bias b 0 = &0 /\ digit_bias b (SUC n) = &2 pow (b - 1) * &2 pow (b * n) + digit_bias b n`;;

let DIGIT_BIAS_CONV =
  let none,more = CONJ_PAIR digit_bias in
  let rec conv tm =
    (REWR_CONV none ORELSEC
     (RAND_CONV num_CONV THENC REWR_CONV more THENC RAND_CONV conv THENC NUM_REDUCE_CONV THENC
      INT_REDUCE_CONV)) tm in
  conv;;

(* The number in the top n signed digits. *)
let pending = new_definition `pending b n a = leading (b * n) a - digit_bias b n`;;

let PENDING_0 = prove
 (`!b m a. pending b 0 (value m a 4) = &0`,
  REPEAT GEN_TAC THEN MP_TAC(SPECL [`0`; `m:num->int`; `a:num`] LEADING_BOUND) THEN
  REWRITE_TAC[pending; digit_bias; MULT_CLAUSES; LE_0] THEN INT_ARITH_TAC);;

(* a' is a without its top digit. *)
let drops_digit = new_definition
 `drops_digit b a a' <=>
    !n. b * (n + 1) <= 256
        ==> pending b (n + 1) a = pending b 1 a * &2 pow (b * n) + pending b n a'`;;

let TAKE_DIGIT = prove
 (`!b d m a a0.
     &2 pow 256 * d + value m a 4 = &2 pow b * a0
     ==> b <= 256 ==> drops_digit b a0 (value m a 4) /\ pending b 1 a0 = d - &2 pow (b - 1)`,
  REPEAT GEN_TAC THEN DISCH_THEN(ASSUME_TAC o MATCH_MP TAKE_LEADING) THEN DISCH_TAC THEN
  SUBGOAL_THEN
   `!n. b * (n + 1) <= 256
        ==> pending b (n + 1) a0 =
            (d - &2 pow (b - 1)) * &2 pow (b * n) + pending b n (value m a 4)`
  (fun th -> MP_TAC th THEN MP_TAC(SPEC `0` th)) THENL
   [REWRITE_TAC[pending; GSYM ADD1; digit_bias; ARITH_RULE `b * SUC n = b * n + b`] THEN
    ASM_SIMP_TAC[] THEN REPEAT STRIP_TAC THEN INT_ARITH_TAC;
    ASM_SIMP_TAC[ADD_CLAUSES; MULT_CLAUSES; PENDING_0; INT_POW; INT_MUL_RID; INT_ADD_RID] THEN
    SIMP_TAC[drops_digit]]);;

(* Draws those facts from the latest TakeTop. *)
let TAKE_DIGIT_TAC =
  FIRST_ASSUM(STRIP_ASSUME_TAC o CONV_RULE NUM_REDUCE_CONV o MATCH_MP TAKE_DIGIT);;
