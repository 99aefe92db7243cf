(* Verification's scalars: the hint (u, v) is checked or replaced, and then all are made ready for
   signed digits. *)

needs "group/addition.ml";;
needs "field/reduction.ml";;
needs "scalarmul/digits.ml";;

prioritize_int();;

(* The slots hold u and |v|. Here the sign goes to u, which comes to the same. *)
let sound_hint = new_definition
 `sound_hint k (u,v,negative) <=>
    u < &l25519 /\ v < &l25519 /\ v rem &2 = &1 /\
    (with_sign negative u == v * k) (mod (&8 * &l25519))`;;

let HINT_CONGRUENCE = prove
 (`!x u v k negative.
     x = v * k + (if negative = &0 then &8 * &l25519 - u else u) /\
     x rem &l25519 = &0 /\ x rem &8 = &0
     ==> (with_sign negative u == v * k) (mod (&8 * &l25519))`,
  REPEAT GEN_TAC THEN REWRITE_TAC[with_sign; INT_REM_EQ_0] THEN
  SUBGOAL_THEN `coprime(&8,&l25519)` MP_TAC THENL
   [REWRITE_TAC[int_coprime; L25519_VALUE] THEN
    MAP_EVERY EXISTS_TAC [`(&1 + &3 * &l25519) div &8`; `-- &3`] THEN
    REWRITE_TAC[L25519_VALUE] THEN CONV_TAC INT_REDUCE_CONV;
    SPEC_TAC(`&8`,`eight:int`) THEN COND_CASES_TAC THEN INTEGER_TAC]);;

let LOWEST_WORD_MOD_8 = prove
 (`!m a. value m a 8 rem &8 = value m a 1 rem &2 pow 3`,
  REPEAT GEN_TAC THEN
  SUBST1_TAC(CONV_RULE NUM_REDUCE_CONV (SPECL [`m:num->int`; `1`; `7`; `a:num`] VALUE_SPLIT)) THEN
  REWRITE_TAC[INT_ARITH `&2 pow 3 = &8 /\ &2 pow 64 * x = &8 * &2 pow 61 * x`; INT_REM_MUL_ADD]);;

let CHECK_HINT = prove
 (slots
  `!m. value m SIG_K 4 < &l25519
       ==> wp check_hint_program
            (\m'. sound_hint (value m SIG_K 4)
                    (value m' HINT_U 4,value m' HINT_V 4,value m' HINT_NEGATIVE 1)) m`,
  let checks = slots
   `\m'. value m' BAD_HINT 1 = &0
         ==> value m HINT_U 4 < &l25519 /\ value m HINT_V 4 < &l25519 /\
             value m HINT_V 1 rem &2 = &1 /\ value m6 REDUCED 4 = &0 /\ value m5 DIGIT 1 = &0` in
  let run_checks =
    REPEAT(WHEN_TAC THEN RUN_TAC[]) THEN BIT_FIELDS_TAC THEN REWRITE_TAC[L25519_VALUE] THEN
    FORGET_TAC `m4:num->int` THEN
    SLOT_ARITH_TAC in
  let accept =
    FIRST_X_ASSUM(fun th -> FIRST_ASSUM(STRIP_ASSUME_TAC o MP th)) THEN
    ASM_REWRITE_TAC[sound_hint; GSYM LOWEST_WORD_PARITY] THEN MATCH_MP_TAC HINT_CONGRUENCE THEN
    EXISTS_TAC(slots `value m4 WIDE 8`) THEN REPEAT CONJ_TAC THENL
     [MAP_EVERY SUBST_VALUE_TAC [`value m4 WIDE 8`; `value m3 TA 4`] THEN AP_TERM_TAC THEN
      COND_CASES_TAC THEN REWRITE_TAC[] THEN
      FORGET_TAC `m3:num->int` THEN
      RULE_ASSUM_TAC(REWRITE_RULE[L25519_VALUE]) THEN REWRITE_TAC[L25519_VALUE] THEN
      NOTE_TAC `value m2 BORROW 1 = &0` THEN SLOT_ARITH_TAC;
      ASM_MESON_TAC[];
      BIT_FIELDS_TAC THEN ASM_MESON_TAC[LOWEST_WORD_MOD_8]] in
  let replace =
    RUN_TAC[] THEN ASM_REWRITE_TAC[sound_hint; with_sign; INT_MUL_LID; INT_CONG_REFL] THEN
    REWRITE_TAC[L25519_VALUE] THEN CONV_TAC INT_REDUCE_CONV in
  REPEAT STRIP_TAC THEN RUN_TAC[REDUCE_MOD_L] THEN ASSERT_TAC checks THENL
   [run_checks; WHEN_TAC THENL [accept; replace]]);;

let BIAS_SCALARS = prove
 (slots
  `!m. value m HINT_U 4 < &l25519 /\ value m HINT_V 4 < &l25519
       ==> wp bias_scalars_program
            (\m'. pending 4 64 (value m' HINT_U 4) = value m HINT_U 4 /\
                  pending 4 64 (value m' HINT_V 4) = value m HINT_V 4 /\
                  pending 8 16 (value m' W_LOW 4) + &2 pow 128 * pending 8 16 (value m' W_HIGH 4) =
                  (value m HINT_V 4 * value m SIG_S 4) rem &l25519) m`,
  REPEAT STRIP_TAC THEN RUN_TAC[REDUCE_MOD_L] THEN
  SUBGOAL_THEN (slots `(value m HINT_V 4 * value m SIG_S 4) rem &l25519 = value m3 REDUCED 4 /\
                       value m3 REDUCED 4 < &l25519`) (CONJUNCTS_THEN2 SUBST1_TAC ASSUME_TAC) THENL
   [ASM_REWRITE_TAC[INT_ADD_RID; INT_LT_REM_EQ] THEN REWRITE_TAC[L25519_VALUE] THEN INT_ARITH_TAC;
    FORGET_TAC `m2:num->int`] THEN
  RULE_ASSUM_TAC(REWRITE_RULE[L25519_VALUE]) THEN
  MAP_EVERY NOTE_TAC
   [`value m5 BORROW 1 = &1`; `value m10 BORROW 1 = &1`; `value m11 BORROW 1 = &1`] THEN
  REWRITE_TAC[pending; leading; DIGIT_BIAS_CONV `digit_bias 4 64`;
              DIGIT_BIAS_CONV `digit_bias 8 16`] THEN
  CONV_TAC NUM_REDUCE_CONV THEN REWRITE_TAC[CONJUNCT1 INT_POW; INT_DIV_1] THEN
  REPEAT(CONJ_TAC THENL [SLOT_ARITH_TAC; ALL_TAC]) THEN
  NOTE_TAC `value m5 W_HIGH 4 div &2 pow 128 = value m5 (W_HIGH + 2) 2` THEN SLOT_ARITH_TAC);;
