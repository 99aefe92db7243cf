(* Inversion mod p in ten rounds of 60 divsteps. If (u v; q r) is the matrix of all steps so far,
   the slots INVERSE and DIV_B hold v and r, divided by 2^600. *)

needs "modp/prime.ml";;
needs "field/divstep_matrix.ml";;
needs "field/reduction.ml";;

prioritize_int();;

let FIVE_WORDS_EXACT = prove
 (`!m a x. (value m a 5 == x) (mod (&2 pow 320)) /\ --(&2 pow 320) <= x /\ x < &2 pow 320
           ==> value m a 5 = if x < &0 then x + &2 pow 320 else x`,
  REPEAT GEN_TAC THEN MP_TAC(SPECL [`m:num->int`; `5`; `a:num`] VALUE_BOUND) THEN
  SIMP_TAC[ARITH_RULE `64 * 5 = 320`; GSYM INT_REM_EQ; INT_REM_LT; REM_SIGNED]);;

(* Shifting five words right by 60 bits, and extending the sign. *)
let SHIFT_SIGNED = prove
 (`!m a x.
     (value m a 5 == &2 pow 60 * x) (mod (&2 pow 320)) /\ --(&2 pow 255) <= x /\ x < &2 pow 255
     ==> ((value m a 5 div &2 pow 60) rem &2 pow 256 +
          &2 pow 256 * bit_field 0 63 1 0xffffffffffffffff 0 (value m (a + 4) 1) == x)
         (mod (&2 pow 320))`,
  REPEAT STRIP_TAC THEN MP_TAC(SPECL [`m:num->int`; `a:num`; `&2 pow 60 * x`] FIVE_WORDS_EXACT) THEN
  ANTS_TAC THENL [ASM_REWRITE_TAC[] THEN ASM_INT_ARITH_TAC; DISCH_TAC] THEN
  SUBGOAL_THEN `value m (a + 4) 1 div &2 pow 63 = (if x < &0 then &1 else &0) /\
                value m a 5 div &2 pow 60 = (if x < &0 then x + &2 pow 260 else x)` MP_TAC THENL
   [MP_TAC(SPECL [`m:num->int`; `4`; `1`; `a:num`] VALUE_SPLIT) THEN
    MP_TAC(SPECL [`m:num->int`; `4`; `a:num`] VALUE_BOUND) THEN
    CONV_TAC NUM_REDUCE_CONV THEN ASM_LINEAR_TAC;
    REWRITE_TAC[BIT_FIELD_CONV `bit_field 0 63 1 0xffffffffffffffff 0 (value m a 1)`]] THEN
  DISCH_THEN(CONJUNCTS_THEN SUBST1_TAC) THEN POP_ASSUM(K ALL_TAC) THEN
  SUBGOAL_THEN `(x + &2 pow 260) rem &2 pow 256 = x rem &2 pow 256` ASSUME_TAC THENL
   [REWRITE_TAC[INT_ARITH `&2 pow 260 = &16 * &2 pow 256`; INT_REM_MUL_ADD]; ALL_TAC] THEN
  MP_TAC(SPECL [`&2 pow 256`; `x:int`] REM_SIGNED) THEN
  ANTS_TAC THENL [ASM_INT_ARITH_TAC; COND_CASES_TAC] THEN ASM_SIMP_TAC[int_congruent] THEN
  DISCH_THEN(K ALL_TAC) THENL [EXISTS_TAC `&1`; EXISTS_TAC `&0`] THEN
  CONV_TAC INT_REDUCE_CONV THEN INT_ARITH_TAC);;

let UPDATE_F_G = prove
 (slots
  `!f g f' g' m.
     value m ZERO 5 = &0 /\
     (value m DIV_F 5 == f) (mod (&2 pow 320)) /\ (value m DIV_G 5 == g) (mod (&2 pow 320)) /\
     signed 64 (value m MATRIX 1) * f + signed 64 (value m (MATRIX + 1) 1) * g = &2 pow 60 * f' /\
     signed 64 (value m (MATRIX + 2) 1) * f + signed 64 (value m (MATRIX + 3) 1) * g =
     &2 pow 60 * g' /\
     --(&2 pow 255) <= f' /\ f' < &2 pow 255 /\ --(&2 pow 255) <= g' /\ g' < &2 pow 255
     ==> wp update_f_g_program
          (\m'. (value m' DIV_F 5 == f') (mod (&2 pow 320)) /\
                (value m' DIV_G 5 == g') (mod (&2 pow 320))) m`,
  let shift slot =
    MATCH_MP_TAC(CONV_RULE (ONCE_DEPTH_CONV NUM_ADD_CONV THENC
                            ONCE_DEPTH_CONV(INT_POW_CONV o check ((=) `&2 pow 256`)))
                   (GEN_ALL(SPECL [`m:num->int`; named slot] SHIFT_SIGNED))) in
  REPEAT STRIP_TAC THEN RUN_TAC[] THEN
  RULE_ASSUM_TAC(REWRITE_RULE[ASSUME(named `value m ZERO 5 = &0`); INT_ADD_RID]) THEN
  VALUE_REWRITE_TAC[] THEN CONV_TAC(ONCE_DEPTH_CONV(INT_POW_CONV o check ((=) `&2 pow 256`))) THEN
  CONJ_TAC THENL [shift `NEXT_F:num`; shift `NEXT_G:num`] THEN ASM_REWRITE_TAC[] THEN
  FIRST_ASSUM(CHANGED_TAC o SUBST1_TAC o SYM o check (is_binary "int_mul" o rhs o concl)) THEN
  FROM_ASSUMPTIONS_TAC 1 ROW_CONG THEN ASM_REWRITE_TAC[INT_CONG_REFL]);;

(* With the bias p 2^62, a row times (a,b) is positive and below 2^318. *)
let COMBINE_BIASED = prove
 (`!m a u v x y.
     (value m a 5 == u * x + v * y + &p25519 * &2 pow 62) (mod (&2 pow 320)) /\
     abs u + abs v <= &2 pow 60 /\ &0 <= x /\ x < &2 pow 256 /\ &0 <= y /\ y < &2 pow 256
     ==> value m (a + 4) 1 < &2 pow 62 /\ value m a 5 === u * x + v * y`,
  REPEAT GEN_TAC THEN DISCH_THEN(CONJUNCTS_THEN2 MP_TAC STRIP_ASSUME_TAC) THEN
  SUBGOAL_THEN `abs(u * x) <= abs u * &2 pow 256 /\ abs(v * y) <= abs v * &2 pow 256`
  STRIP_ASSUME_TAC THENL
   [REWRITE_TAC[INT_ABS_MUL] THEN CONJ_TAC THEN MATCH_MP_TAC INT_LE_LMUL THEN ASM_INT_ARITH_TAC;
    DISCH_TAC] THEN
  SUBGOAL_THEN `value m a 5 = u * x + v * y + &p25519 * &2 pow 62` MP_TAC THENL
   [MATCH_MP_TAC INT_CONG_IMP_EQ THEN EXISTS_TAC `&2 pow 320` THEN ASM_REWRITE_TAC[] THEN
    MP_TAC(SPECL [`m:num->int`; `5`; `a:num`] VALUE_BOUND);
    DISCH_THEN(fun th -> CONJ_TAC THENL
     [MP_TAC th; REWRITE_TAC[th; modp] THEN SPEC_TAC(`&2 pow 62`,`k:int`) THEN INTEGER_TAC]) THEN
    MP_TAC(SPECL [`m:num->int`; `4`; `1`; `a:num`] VALUE_SPLIT) THEN
    MP_TAC(SPECL [`m:num->int`; `4`; `a:num`] VALUE_BOUND)] THEN
  REWRITE_TAC[P25519_VALUE] THEN CONV_TAC NUM_REDUCE_CONV THEN ASM_INT_ARITH_TAC);;

let UPDATE_A_B = prove
 (slots
  `!u v q r m.
     signed 64 (value m MATRIX 1) = u /\ signed 64 (value m (MATRIX + 1) 1) = v /\
     signed 64 (value m (MATRIX + 2) 1) = q /\ signed 64 (value m (MATRIX + 3) 1) = r /\
     abs u + abs v <= &2 pow 60 /\ abs q + abs r <= &2 pow 60 /\
     value m (INVERSE + 4) 1 = &0 /\ value m (DIV_B + 4) 1 = &0 /\
     value m DIV_BIAS 5 = &p25519 * &2 pow 62
     ==> wp update_a_b_program
          (\m'. value m' INVERSE 4 === u * value m INVERSE 4 + v * value m DIV_B 4 /\
                value m' DIV_B 4 === q * value m INVERSE 4 + r * value m DIV_B 4) m`,
  let combined frame slot u v =
    MP_TAC(CONV_RULE (ONCE_DEPTH_CONV NUM_ADD_CONV) (SPECL (map named
     [frame; slot; u; v; `value m INVERSE 4`; `value m DIV_B 4`]) COMBINE_BIASED)) THEN
    ANTS_TAC THENL [ASM_REWRITE_TAC[] THEN VALUES_ARITH_TAC; STRIP_TAC] in
  REPEAT STRIP_TAC THEN
  NOTE_TAC `value m INVERSE 5 = value m INVERSE 4 /\ value m DIV_B 5 = value m DIV_B 4` THEN
  RUN_TAC[] THEN
  ASSUM_LIST(fun facts -> RULE_ASSUM_TAC(fun th ->
    if is_eq(concl th) then th else REWRITE_RULE(filter (is_eq o concl) facts) th)) THEN
  combined `m1:num->int` `NEXT_F:num` `u:int` `v:int` THEN
  combined `m2:num->int` `NEXT_G:num` `q:int` `r:int` THEN
  ASM_REWRITE_TAC[] THEN CONJ_TAC THEN MODP_TAC[]);;

(* From (1,p,x), 600 steps end with g = 0 and |f| = gcd(p,x). *)
let DIVSTEPS_END = prove
 (`!x. &0 <= x /\ x < &p25519
       ==> divstep_v 600 (&1,&p25519,x) * x === &2 pow 600 * divstep_f 600 (&1,&p25519,x) /\
           abs(divstep_f 600 (&1,&p25519,x)) = if x = &0 then &p25519 else &1`,
  GEN_TAC THEN STRIP_TAC THEN
  SUBGOAL_THEN `&p25519 rem &2 = &1 /\ &p25519 <= &2 pow 255` STRIP_ASSUME_TAC THENL
   [REWRITE_TAC[P25519_VALUE] THEN CONV_TAC INT_REDUCE_CONV; CONJ_TAC] THENL
   [ASM_SIMP_TAC[GSYM DIVSTEP_LINEAR; modp] THEN INTEGER_TAC; ALL_TAC] THEN
  MP_TAC(SPECL [`&p25519`; `x:int`; `255`; `600`] IDIVSTEP_ENDTOEND_BITS_SIMPLE) THEN
  ANTS_TAC THENL [ASM_SIMP_TAC[INT_LT_IMP_LE; ARITH]; DISCH_THEN(SUBST1_TAC o CONJUNCT2)] THEN
  COND_CASES_TAC THEN ASM_REWRITE_TAC[INT_GCD_0; INT_ABS_NUM; GSYM INT_COPRIME_GCD] THEN
  FIRST_X_ASSUM(X_CHOOSE_THEN `n:num` SUBST_ALL_TAC o
                GEN_REWRITE_RULE I [GSYM INT_OF_NUM_EXISTS]) THEN
  RULE_ASSUM_TAC(REWRITE_RULE[INT_OF_NUM_CLAUSES]) THEN REWRITE_TAC[GSYM num_coprime] THEN
  ASM_MESON_TAC[PRIME_COPRIME_LT; P25519_PRIME; LE_1; COPRIME_SYM]);;

(* The lowest word of the last f, read as signed: 1 or -1, or else that of p or -p. *)
let LAST_F_WORD = prove
 (`!m a f. (value m a 1 == f) (mod (&2 pow 64)) /\ (abs f = &1 \/ abs f = &p25519)
           ==> abs(signed 64 (value m a 1)) <= &19 /\ (abs f = &1 ==> signed 64 (value m a 1) = f)`,
  REWRITE_TAC[VALUE_1; GSYM INT_REM_EQ; INT_REM_REM] THEN REPEAT GEN_TAC THEN
  DISCH_THEN(CONJUNCTS_THEN2 SUBST1_TAC MP_TAC) THEN
  REWRITE_TAC[INT_ARITH `abs f = &n <=> f = &n \/ f = -- &n`] THEN STRIP_TAC THEN
  ASM_REWRITE_TAC[signed; P25519_VALUE] THEN CONV_TAC NUM_REDUCE_CONV THEN
  CONV_TAC INT_REDUCE_CONV);;

let INVERSE_FROM_DIVSTEPS = prove
 (`!x c sign y.
     &0 <= x /\ x < &p25519 /\ c * &2 pow 600 === &1 /\
     (abs(divstep_f 600 (&1,&p25519,x)) = &1 ==> sign = divstep_f 600 (&1,&p25519,x)) /\
     y === sign * c * divstep_v 600 (&1,&p25519,x)
     ==> y === x pow (p25519 - 2)`,
  REPEAT STRIP_TAC THEN MP_TAC(SPEC `x:int` DIVSTEPS_END) THEN ASM_REWRITE_TAC[] THEN
  ASM_CASES_TAC `x = &0` THENL
   [DISCH_THEN(K ALL_TAC) THEN POP_ASSUM SUBST_ALL_TAC THEN
    RULE_ASSUM_TAC(REWRITE_RULE[divstep_v; DIVSTEP_MAT_DIAGONAL; INT_MUL_RZERO]) THEN
    ASM_REWRITE_TAC[INT_POW_ZERO; P25519_VALUE] THEN CONV_TAC NUM_REDUCE_CONV THEN
    ASM_REWRITE_TAC[];
    ALL_TAC] THEN
  SUBGOAL_THEN `~(x === &0)` ASSUME_TAC THENL
   [ASM_SIMP_TAC[GSYM REM_EQ_MODP; INT_REM_LT; INT_REM_ZERO]; ASM_REWRITE_TAC[]] THEN
  STRIP_TAC THEN FIRST_X_ASSUM(fun th -> FIRST_ASSUM(SUBST_ALL_TAC o SYM o MP th)) THEN
  MP_TAC(SPEC `x:int` MODP_INVERSE) THEN ASM_REWRITE_TAC[] THEN
  SPEC_TAC(`x pow (p25519 - 2)`,`z:int`) THEN ABBREV_TAC `k = &2 pow 600` THEN
  SUBGOAL_THEN `sign * sign === &1` ASSUME_TAC THENL
   [FIRST_X_ASSUM(DISJ_CASES_THEN SUBST1_TAC o
                  MATCH_MP (INT_ARITH `abs s = &1 ==> s = &1 \/ s = -- &1`))
    THEN MODP_TAC[];
    REPEAT STRIP_TAC THEN MODP_SCALE_TAC `x:int` [] THEN ASM_MODP_TAC[]]);;

let LOWEST_WORD_CONG = prove
 (`!m a x. (value m a 5 == x) (mod (&2 pow 320)) ==> (value m a 1 == x) (mod (&2 pow 64))`,
  REWRITE_TAC[ARITH_RULE `5 = 1 + 4 /\ 320 = 64 + 256`; VALUE_SPLIT; MULT_CLAUSES; INT_POW_ADD] THEN
  MAP_EVERY SPEC_TAC [`&2 pow 64`,`n:int`; `&2 pow 256`,`k:int`] THEN INTEGER_TAC);;

let INVERT = prove
 (slots `!m. wp invert_program (\m'. value m' INVERSE 4 === value m REDUCED 4 pow (p25519 - 2)) m`,
  let scale = mk_intconst(modp_quotient num_1 (pow2 600)) in
  let with_ghosts = vsubst [`&1,&p25519,x:int`,`t:int#int#int`; scale,`c:int`] in
  let invariant = with_ghosts
   `\i m. value m DELTA 1 = divstep_d (600 - 60 * i) t rem &2 pow 64 /\
          (value m DIV_F 5 == divstep_f (600 - 60 * i) t) (mod (&2 pow 320)) /\
          (value m DIV_G 5 == divstep_g (600 - 60 * i) t) (mod (&2 pow 320)) /\
          value m INVERSE 4 === c * divstep_v (600 - 60 * i) t /\
          value m DIV_B 4 === c * divstep_r (600 - 60 * i) t /\
          (i = 0 ==> abs(signed 64 (value m (MATRIX + 2) 1)) +
                     abs(signed 64 (value m (MATRIX + 3) 1)) <= &2 pow 60)` in
  let d,f,g = with_ghosts `divstep_d n t`,with_ghosts `divstep_f n t`,with_ghosts `divstep_g n t` in
  let after_60 operation = list_mk_comb(operation,[`60`; mk_pair(d,mk_pair(f,g))]) in
  let p_odd =
    prove(`&p25519 rem &2 = &1`,REWRITE_TAC[P25519_VALUE] THEN CONV_TAC INT_REDUCE_CONV) in
  let signed_zero =
    prove(`signed 64 (&0) = &0`,REWRITE_TAC[signed; INT_DIV_ZERO] THEN INT_ARITH_TAC) in
  let constants = REWRITE_TAC[P25519_VALUE] THEN REPEAT CONJ_TAC THEN SLOT_ARITH_TAC in
  let start =
    CONV_TAC NUM_REDUCE_CONV THEN
    NOTE_TAC `value m7 INVERSE 4 = &0` THEN
    ASM_REWRITE_TAC[DIVSTEP_D; DIVSTEP_F; DIVSTEP_G; DIVSTEP_ENTRIES_0] THEN
    REWRITE_TAC[INT_MUL_RZERO; INT_MUL_RID; INT_ADD_RID; INT_CONG_REFL; MODP_REFL;
                P25519_VALUE] THEN
    CONV_TAC INT_REDUCE_CONV in
  let round =
    ABBREV_TAC `n = 600 - 60 * (i + 1)` THEN
    SUBGOAL_THEN `600 - 60 * i = 60 + n /\ n <= 600` STRIP_ASSUME_TAC THENL
     [EXPAND_TAC "n" THEN UNDISCH_TAC `i < 10` THEN ARITH_TAC; ALL_TAC] THEN
    RUN_TAC[SPECL [d; f; g] DIVSTEP_MATRIX;
            SPECL [f; g; after_60 `divstep_f`; after_60 `divstep_g`] UPDATE_F_G;
            SPECL (map after_60 [`divstep_u`; `divstep_v`; `divstep_q`;
                                 `divstep_r`]) UPDATE_A_B] THENL
     [ASM_SIMP_TAC[DIVSTEP_D_PARITY; DIVSTEP_F_ODD; p_odd; LOWEST_WORD_CONG] THEN
      MP_TAC(SPECL [`n:num`; `&1`; `&p25519`; `x:int`] DIVSTEP_D_BOUND) THEN
      UNDISCH_TAC `n <= 600` THEN REWRITE_TAC[GSYM INT_OF_NUM_LE] THEN
      CONV_TAC INT_REDUCE_CONV THEN INT_ARITH_TAC;
      ASM_SIMP_TAC[DIVSTEP_LINEAR; DIVSTEP_F_ODD; p_odd] THEN
      REPEAT(MATCH_MP_TAC DIVSTEP_RANGE) THEN
      MAP_EVERY UNDISCH_TAC [`&0 <= x`; `x < &p25519`] THEN REWRITE_TAC[P25519_VALUE] THEN
      INT_ARITH_TAC;
      ASM_REWRITE_TAC[DIVSTEP_ROW_BOUNDS] THEN constants;
      ASM_REWRITE_TAC[DIVSTEP_DFG_ADD; DIVSTEP_ENTRIES_ADD; DIVSTEP_ROW_BOUNDS] THEN
      CONJ_TAC THEN MODP_TAC[]] in
  let finish =
    RULE_ASSUM_TAC(REWRITE_RULE[MULT_CLAUSES; SUB_0]) THEN
    MP_TAC(SPECL [`m14:num->int`; named `DIV_F:num`;
                  with_ghosts `divstep_f 600 t`] LAST_F_WORD) THEN
    ANTS_TAC THENL [ASM_SIMP_TAC[LOWEST_WORD_CONG; DIVSTEPS_END] THEN MESON_TAC[]; STRIP_TAC] THEN
    RUN_TAC[SPECL (map named [`signed 64 (value m14 DIV_F 1)`; `&0`;
                              `signed 64 (value m14 (MATRIX + 2) 1)`;
                              `signed 64 (value m14 (MATRIX + 3) 1)`]) UPDATE_A_B] THENL
     [ASM_REWRITE_TAC[] THEN REWRITE_TAC[signed_zero] THEN constants;
      ALL_TAC] THEN
    MATCH_MP_TAC MODP_TRANS THEN EXISTS_TAC `x pow (p25519 - 2)` THEN CONJ_TAC THENL
     [MATCH_MP_TAC INVERSE_FROM_DIVSTEPS THEN
      MAP_EVERY EXISTS_TAC [scale; named `signed 64 (value m14 DIV_F 1)`] THEN
      ASM_REWRITE_TAC[] THEN
      CONJ_TAC THENL [MODP_DECIDE_TAC[]; MODP_TAC[]];
      EXPAND_TAC "x" THEN SIMP_TAC[MODP_POW; MODP_REM; MODP_REFL]] in
  GEN_TAC THEN RUN_TAC[REDUCE_MOD_P] THEN
  MP_TAC(SPEC (named `value m REDUCED 4`) REM_P25519_BOUNDS) THEN
  ABBREV_TAC(named `x = value m REDUCED 4 rem &p25519`) THEN STRIP_TAC THEN
  LOOP_TAC `10` invariant THENL [start; round; finish]);;
