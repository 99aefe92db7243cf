(* The matrix of 60 divsteps, from the lowest words of f and g, in three chunks of 20. *)

needs "field/divsteps.ml";;
needs "slots/solvers.ml";;

prioritize_int();;

(* What the packing puts above the low 20 bits. *)
let PACK_FIELDS = prove
 (`(!x. bit_field 0 0 20 1 0xfffffe0000000000 x = (x rem &2 pow 20 - &2 pow 41) rem &2 pow 64) /\
   (!x. bit_field 0 0 20 1 0xc000000000000000 x = (x rem &2 pow 20 - &2 pow 62) rem &2 pow 64) /\
   (!add x. bit_field 0 20 20 1 add x = bit_field 0 0 20 1 add (bit_field 0 20 44 1 0 x))`,
  REWRITE_TAC[bit_field; INT_ADD_RID; INT_MUL_RID; CONJUNCT1 INT_POW; INT_DIV_1] THEN
  REWRITE_TAC[INT_REM_REM_POW_MIN] THEN CONV_TAC NUM_REDUCE_CONV THEN
  REWRITE_TAC[INT_REM_EQ; int_congruent] THEN REPEAT STRIP_TAC THEN EXISTS_TAC `&1` THEN
  INT_ARITH_TAC);;

let ROW_CONG = INTEGER_RULE
 `!z u' v' x' y' u v x y n.
    (z == u' * x' + v' * y') (mod n) /\ (u' == u) (mod n) /\ (v' == v) (mod n) /\
    (x' == x) (mod n) /\ (y' == y) (mod n)
    ==> (z == u * x + v * y) (mod n)`;;

(* A chunk uses up 20 of the bits that are known. *)
let LOW_WORD_STEP = prove
 (`!z u' v' x y u v f g f' e.
     (z == u' * x + v' * y) (mod (&2 pow 64)) /\
     (u' == u) (mod (&2 pow 64)) /\ (v' == v) (mod (&2 pow 64)) /\
     (x == f) (mod (&2 pow (20 + e))) /\ (y == g) (mod (&2 pow (20 + e))) /\
     u * f + v * g = &2 pow 20 * f' /\ e <= 44
     ==> (bit_field 0 20 44 1 0 z == f') (mod (&2 pow e))`,
  REPEAT STRIP_TAC THEN REWRITE_TAC[bit_field; INT_ADD_RID; INT_MUL_RID; GSYM INT_REM_EQ] THEN
  ASM_SIMP_TAC[INT_REM_REM_POW_MIN; ARITH_RULE `e <= 44 ==> MIN 44 (MIN 64 e) = e /\ MIN 64 e = e /\
                                                          MIN 44 e = e /\
                                                          MIN (MIN 44 64) e = e`] THEN
  REWRITE_TAC[INT_REM_EQ] THEN MATCH_MP_TAC INT_CONG_DIV THEN
  CONJ_TAC THENL [INT_ARITH_TAC; REWRITE_TAC[GSYM INT_POW_ADD]] THEN
  FIRST_X_ASSUM(SUBST1_TAC o SYM) THEN MATCH_MP_TAC ROW_CONG THEN
  MAP_EVERY EXISTS_TAC [`u':int`; `v':int`; `x:int`; `y:int`] THEN ASM_REWRITE_TAC[] THEN
  REPEAT CONJ_TAC THEN MATCH_MP_TAC CONG_POW2_WEAKEN THEN EXISTS_TAC `64` THEN
  ASM_SIMP_TAC[INT_CONG_LREM; ARITH_RULE `e <= 44 ==> 20 + e <= 64`]);;

let SIGNED_WORD_CONG = prove
 (`!m a x. (value m a 1 == x) (mod (&2 pow 64)) /\ abs x < &2 pow 63
   ==> signed 64 (value m a 1) = x`,
  REWRITE_TAC[VALUE_1; GSYM INT_REM_EQ; INT_REM_REM] THEN REPEAT STRIP_TAC THEN
  ASM_REWRITE_TAC[] THEN MATCH_MP_TAC SIGNED_WORD THEN POP_ASSUM MP_TAC THEN INT_ARITH_TAC);;

let DIVSTEP_MATRIX = prove
 (slots
  `!d f g m.
     d rem &2 = &1 /\ abs d < &2 pow 61 /\ f rem &2 = &1 /\
     value m DELTA 1 = d rem &2 pow 64 /\
     (value m DIV_F 1 == f) (mod (&2 pow 64)) /\ (value m DIV_G 1 == g) (mod (&2 pow 64))
     ==> wp divstep_matrix_program
          (\m'. value m' DELTA 1 = divstep_d 60 (d,f,g) rem &2 pow 64 /\
                signed 64 (value m' MATRIX 1) = divstep_u 60 (d,f,g) /\
                signed 64 (value m' (MATRIX + 1) 1) = divstep_v 60 (d,f,g) /\
                signed 64 (value m' (MATRIX + 2) 1) = divstep_q 60 (d,f,g) /\
                signed 64 (value m' (MATRIX + 3) 1) = divstep_r 60 (d,f,g)) m`,
  let invariant =
   `\i m. value m DELTA 1 = divstep_d (60 - 20 * i) (d,f,g) rem &2 pow 64 /\
          (value m LOW_F 1 == divstep_f (60 - 20 * i) (d,f,g)) (mod (&2 pow (20 * i + 4))) /\
          (value m LOW_G 1 == divstep_g (60 - 20 * i) (d,f,g)) (mod (&2 pow (20 * i + 4))) /\
          value m PACKED_F 1 = bit_field 0 0 20 1 0xfffffe0000000000 (value m LOW_F 1) /\
          value m PACKED_G 1 = bit_field 0 0 20 1 0xc000000000000000 (value m LOW_G 1) /\
          (value m MATRIX 1 == divstep_u (60 - 20 * i) (d,f,g)) (mod (&2 pow 64)) /\
          (value m (MATRIX + 1) 1 == divstep_v (60 - 20 * i) (d,f,g)) (mod (&2 pow 64)) /\
          (value m (MATRIX + 2) 1 == divstep_q (60 - 20 * i) (d,f,g)) (mod (&2 pow 64)) /\
          (value m (MATRIX + 3) 1 == divstep_r (60 - 20 * i) (d,f,g)) (mod (&2 pow 64))` in
  let start =
    CONV_TAC NUM_REDUCE_CONV THEN ASM_REWRITE_TAC[DIVSTEP_D; DIVSTEP_F; DIVSTEP_G] THEN
    REWRITE_TAC[DIVSTEP_ENTRIES_0] THEN
    MAP_EVERY NOTE_TAC
     [`value m3 (MATRIX + 3) 1 = &1`; `value m3 (MATRIX + 2) 1 = &0`;
      `value m3 (MATRIX + 1) 1 = &0`; `value m3 MATRIX 1 = &1`] THEN
    ASM_REWRITE_TAC[INT_CONG_REFL] in
  let twenty_steps =
    MP_TAC(SPECL (map named
     [`divstep_d n (d,f,g)`; `divstep_f n (d,f,g)`; `divstep_g n (d,f,g)`;
      `value m7 LOW_F 1`; `value m7 LOW_G 1`;
      `value m8 DELTA 1`; `value m8 PACKED_F 1`; `value m8 PACKED_G 1`]) PACKED_DIVSTEPS) THEN
    ANTS_TAC THENL
     [ASM_SIMP_TAC[DIVSTEP_D_PARITY; DIVSTEP_F_ODD; PACK_FIELDS] THEN CONJ_TAC THENL
       [MP_TAC(SPEC_ALL DIVSTEP_D_BOUND) THEN UNDISCH_TAC `abs d < &2 pow 61` THEN
        UNDISCH_TAC `n <= 60` THEN REWRITE_TAC[GSYM INT_OF_NUM_LE] THEN INT_ARITH_TAC;
        CONJ_TAC THEN MATCH_MP_TAC CONG_POW2_WEAKEN THEN EXISTS_TAC `20 + 20 * i + 4` THEN
        ASM_REWRITE_TAC[LE_ADD]];
      REWRITE_TAC[unpack_entry] THEN
      ASSUM_LIST(REWRITE_TAC o map SYM o filter (fun th ->
        is_eq(concl th) && free_in `0x4000020000100000` (concl th))) THEN STRIP_TAC] in
  let chunk =
    ABBREV_TAC `n = 60 - 20 * (i + 1)` THEN
    SUBGOAL_THEN `60 - 20 * i = 20 + n /\ n <= 60 /\ 20 * i + 4 <= 44` STRIP_ASSUME_TAC THENL
     [EXPAND_TAC "n" THEN UNDISCH_TAC `i < 3` THEN ARITH_TAC; ALL_TAC] THEN
    RULE_ASSUM_TAC(REWRITE_RULE[ARITH_RULE `20 * (i + 1) + 4 = 20 + 20 * i + 4`]) THEN
    RUN_TAC[] THEN twenty_steps THEN
    UNDISCH_THEN `60 - 20 * i = 20 + n` SUBST1_TAC THEN
    REWRITE_TAC[DIVSTEP_ENTRIES_ADD; DIVSTEP_DFG_ADD] THEN REPEAT CONJ_TAC THEN
    FIRST
     [FIRST_ASSUM ACCEPT_TAC;
      FROM_ASSUMPTIONS_TAC 1 ROW_CONG THEN REPEAT CONJ_TAC THEN FIRST_ASSUM ACCEPT_TAC;
      VALUE_REWRITE_TAC[last(CONJUNCTS PACK_FIELDS)] THEN NO_TAC;
      FIRST_ASSUM(CHANGED_TAC o SUBST1_TAC o check (is_value o lhs o concl)) THEN
      FROM_ASSUMPTIONS_TAC 5 LOW_WORD_STEP THEN ASM_SIMP_TAC[DIVSTEP_LINEAR; DIVSTEP_F_ODD]] in
  let finish =
    RULE_ASSUM_TAC(REWRITE_RULE[MULT_CLAUSES; SUB_0]) THEN ASM_REWRITE_TAC[] THEN
    REPEAT CONJ_TAC THEN MATCH_MP_TAC SIGNED_WORD_CONG THEN ASM_REWRITE_TAC[] THEN
    MP_TAC(SPECL [`60`; `d:int,f:int,g:int`] DIVSTEP_ROW_BOUNDS) THEN INT_ARITH_TAC in
  REPEAT STRIP_TAC THEN RUN_TAC[] THEN LOOP_TAC `3` invariant THENL [start; chunk; finish]);;
