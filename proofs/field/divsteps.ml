(* Divsteps on packed words. HOL Light's Divstep library defines the steps on integers, with their
   matrices and the bound on how many are needed. *)

needs "Divstep/divstep_bounds.ml";;
needs "slots/operations.ml";;
needs "slots/linear.ml";;

prioritize_int();;

(* The matrix of n steps from t is (u v; q r). *)
let divstep_u = new_definition `divstep_u n t = divstep_mat n t$1$1`;;
let divstep_v = new_definition `divstep_v n t = divstep_mat n t$1$2`;;
let divstep_q = new_definition `divstep_q n t = divstep_mat n t$2$1`;;
let divstep_r = new_definition `divstep_r n t = divstep_mat n t$2$2`;;

let DIVSTEP_ENTRIES = end_itlist CONJ [divstep_u; divstep_v; divstep_q; divstep_r];;

let MATRIX_COMPONENTS_TAC =
  SIMP_TAC[DIVSTEP_ENTRIES; imat_I; imat_mul; imat_vmul; CART_EQ; LAMBDA_BETA; DIMINDEX_2;
           FORALL_2; ISUM_2; VECTOR_2; ARITH];;

let DIVSTEP_ENTRIES_0 = prove
 (`!t. divstep_u 0 t = &1 /\ divstep_v 0 t = &0 /\ divstep_q 0 t = &0 /\ divstep_r 0 t = &1`,
  REWRITE_TAC[DIVSTEP_ENTRIES; divstep_mat] THEN MATRIX_COMPONENTS_TAC);;

let DIVSTEP_ENTRIES_ADD = (CONV_RULE(ONCE_DEPTH_CONV let_CONV) o prove)
 (`!k n t.
     let s = divstep_d n t,divstep_f n t,divstep_g n t in
     divstep_u (k + n) t = divstep_u k s * divstep_u n t + divstep_v k s * divstep_q n t /\
     divstep_v (k + n) t = divstep_u k s * divstep_v n t + divstep_v k s * divstep_r n t /\
     divstep_q (k + n) t = divstep_q k s * divstep_u n t + divstep_r k s * divstep_q n t /\
     divstep_r (k + n) t = divstep_q k s * divstep_v n t + divstep_r k s * divstep_r n t`,
  REPEAT GEN_TAC THEN CONV_TAC let_CONV THEN
  REWRITE_TAC[DIVSTEP_ENTRIES; DIVSTEP_MAT_ADD] THEN MATRIX_COMPONENTS_TAC);;

let DIVSTEP_LINEAR = prove
 (`!n d f g.
     f rem &2 = &1
     ==> divstep_u n (d,f,g) * f + divstep_v n (d,f,g) * g = &2 pow n * divstep_f n (d,f,g) /\
         divstep_q n (d,f,g) * f + divstep_r n (d,f,g) * g = &2 pow n * divstep_g n (d,f,g)`,
  REPEAT GEN_TAC THEN MP_TAC(SPEC_ALL DIVSTEP_MAT) THEN MATRIX_COMPONENTS_TAC);;

let DIVSTEP_ROW_BOUNDS = prove
 (`!n t. abs(divstep_u n t) + abs(divstep_v n t) <= &2 pow n /\
         abs(divstep_q n t) + abs(divstep_r n t) <= &2 pow n`,
  REWRITE_TAC[DIVSTEP_ENTRIES; DIVSTEP_MAT_ABS_BOUNDS]);;

let DIVSTEP_RANGE = prove
 (`!b d f g n.
     --b <= f /\ f < b /\ --b <= g /\ g < b
     ==> --b <= divstep_f n (d,f,g) /\ divstep_f n (d,f,g) < b /\
         --b <= divstep_g n (d,f,g) /\ divstep_g n (d,f,g) < b`,
  REPEAT GEN_TAC THEN DISCH_TAC THEN SPEC_TAC(`n:num`,`n:num`) THEN
  INDUCT_TAC THEN ASM_REWRITE_TAC[DIVSTEP_F; DIVSTEP_G] THEN POP_ASSUM MP_TAC THEN
  POP_ASSUM(K ALL_TAC) THEN COND_CASES_TAC THEN POP_ASSUM(K ALL_TAC) THEN
  REWRITE_TAC[] THEN
  DISJ_CASES_THEN SUBST1_TAC (SPEC `divstep_g n (d,f,g)` INT_REM_2_CASES) THEN
  SIMP_TAC[INT_LE_DIV_EQ; INT_DIV_LT_EQ; INT_OF_NUM_LT; ARITH] THEN INT_ARITH_TAC);;

(* Words in two's complement. *)

let REM_SIGNED = prove
 (`!n x. --n <= x /\ x < n ==> x rem n = if x < &0 then x + n else x`,
  REPEAT STRIP_TAC THEN COND_CASES_TAC THEN MATCH_MP_TAC INT_REM_UNIQ THENL
   [EXISTS_TAC `-- &1`; EXISTS_TAC `&0`] THEN ASM_INT_ARITH_TAC);;

let SIGN_BIT = prove
 (`!x. --(&2 pow 63) <= x /\ x < &2 pow 63
       ==> (x rem &2 pow 64) div &2 pow 63 = if x < &0 then &1 else &0`,
  REPEAT STRIP_TAC THEN MP_TAC(SPECL [`&2 pow 64`; `x:int`] REM_SIGNED) THEN
  ANTS_TAC THENL [ALL_TAC; DISCH_THEN SUBST1_TAC] THEN ASM_LINEAR_TAC);;

let SIGNED_WORD = prove
 (`!x. --(&2 pow 63) <= x /\ x < &2 pow 63 ==> signed 64 (x rem &2 pow 64) = x`,
  REPEAT STRIP_TAC THEN ASM_SIMP_TAC[signed; ARITH_RULE `64 - 1 = 63`; SIGN_BIT] THEN
  MP_TAC(SPECL [`&2 pow 64`; `x:int`] REM_SIGNED) THEN
  ANTS_TAC THENL [ALL_TAC; DISCH_THEN SUBST1_TAC] THEN ASM_INT_ARITH_TAC);;

let HALVE_WORD = prove
 (`!x. --(&2 pow 63) <= x /\ x < &2 pow 63
   ==> halve_word(x rem &2 pow 64) = (x div &2) rem &2 pow 64`,
  REPEAT STRIP_TAC THEN ASM_SIMP_TAC[halve_word; SIGN_BIT] THEN
  MP_TAC(SPECL [`&2 pow 64`; `x:int`] REM_SIGNED) THEN
  ANTS_TAC THENL [ASM_INT_ARITH_TAC; DISCH_THEN SUBST1_TAC] THEN
  MP_TAC(SPECL [`&2 pow 64`; `x div &2`] REM_SIGNED) THEN
  ANTS_TAC THENL [ASM_INT_ARITH_TAC; DISCH_THEN SUBST1_TAC] THEN ASM_LINEAR_TAC);;

let WORD_DIVSTEP = prove
 (`!d f g.
     d rem &2 = &1 /\ abs d < &2 pow 63 /\
     --(&2 pow 62) <= f /\ f < &2 pow 62 /\ --(&2 pow 62) <= g /\ g < &2 pow 62
     ==> word_divstep (d rem &2 pow 64,f rem &2 pow 64,g rem &2 pow 64) =
         if d >= &0 /\ g rem &2 = &1
         then (&2 - d) rem &2 pow 64,g rem &2 pow 64,((g - f) div &2) rem &2 pow 64
         else (&2 + d) rem &2 pow 64,f rem &2 pow 64,((g + g rem &2 * f) div &2) rem &2 pow 64`,
  REPEAT STRIP_TAC THEN REWRITE_TAC[word_divstep] THEN CONV_TAC INT_REM_DOWN_CONV THEN
  SUBGOAL_THEN `(g rem &2 pow 64) rem &2 = g rem &2` SUBST1_TAC THENL
   [REWRITE_TAC[INT_ARITH `&2 pow 64 = &2 * &2 pow 63`; INT_REM_REM_MUL]; ALL_TAC] THEN
  SUBGOAL_THEN `(--d rem &2 pow 64) div &2 pow 63 = &0 <=> ~(d >= &0)` SUBST1_TAC THENL
   [SUBGOAL_THEN `~(d = &0)` MP_TAC THENL
     [ASM_MESON_TAC[INT_REM_ZERO; INT_ARITH `~(&0 = &1)`]; ALL_TAC] THEN
    MP_TAC(SPEC `--d` SIGN_BIT) THEN UNDISCH_TAC `abs d < &2 pow 63` THEN
    SPEC_TAC(`(--d rem &2 pow 64) div &2 pow 63`,`sign:int`) THEN INT_ARITH_TAC;
    ALL_TAC] THEN
  UNDISCH_THEN `d rem &2 = &1` (K ALL_TAC) THEN
  DISJ_CASES_THEN SUBST1_TAC (SPEC `g:int` INT_REM_2_CASES) THEN ASM_CASES_TAC `d >= &0` THEN
  ASM_REWRITE_TAC[INT_OF_NUM_EQ; ARITH_EQ; INT_MUL_LZERO; INT_MUL_LID; INT_ADD_RID] THEN
  REWRITE_TAC[PAIR_EQ; INT_ARITH `d + &2 = &2 + d`] THEN
  MATCH_MP_TAC HALVE_WORD THEN ASM_INT_ARITH_TAC);;

let WORD_DIVSTEPS = prove
 (`!d f g n.
     d rem &2 = &1 /\ abs d + &2 * &n < &2 pow 63 /\
     --(&2 pow 62) <= f /\ f < &2 pow 62 /\ --(&2 pow 62) <= g /\ g < &2 pow 62
     ==> word_divsteps n (d rem &2 pow 64,f rem &2 pow 64,g rem &2 pow 64) =
         divstep_d n (d,f,g) rem &2 pow 64,
         divstep_f n (d,f,g) rem &2 pow 64,
         divstep_g n (d,f,g) rem &2 pow 64`,
  REPLICATE_TAC 3 GEN_TAC THEN INDUCT_TAC THEN
  REWRITE_TAC[word_divsteps; DIVSTEP_D; DIVSTEP_F; DIVSTEP_G; GSYM INT_OF_NUM_SUC] THEN
  STRIP_TAC THEN FIRST_X_ASSUM(MP_TAC o check (is_imp o concl)) THEN
  ANTS_TAC THENL [ASM_REWRITE_TAC[] THEN ASM_INT_ARITH_TAC; DISCH_THEN SUBST1_TAC] THEN
  W(MP_TAC o PART_MATCH (lhand o rand) WORD_DIVSTEP o lhand o snd) THEN ANTS_TAC THENL
   [ASM_REWRITE_TAC[DIVSTEP_D_PARITY] THEN CONJ_TAC THENL
     [MP_TAC(SPEC_ALL DIVSTEP_D_BOUND) THEN ASM_INT_ARITH_TAC;
      MATCH_MP_TAC DIVSTEP_RANGE THEN ASM_REWRITE_TAC[]];
    DISCH_THEN SUBST1_TAC THEN COND_CASES_TAC THEN ASM_REWRITE_TAC[]]);;

(* Reading a row from low - 2^21 u - 2^42 v. *)
let unpack_entry = new_definition
 `unpack_entry shift = bit_field 0x4000020000100000 shift 21 0xffffffffffffffff 0x100000`;;

let UNPACK_ROW = prove
 (`!x low u v.
     x = low - &2 pow 21 * u - &2 pow 42 * v /\ --(&2 pow 20) <= low /\ low < &2 pow 20 /\
     --(&2 pow 20) < u /\ u <= &2 pow 20 /\ --(&2 pow 20) < v /\ v <= &2 pow 20
     ==> (unpack_entry 21 (x rem &2 pow 64) == u) (mod (&2 pow 64)) /\
         (unpack_entry 42 (x rem &2 pow 64) == v) (mod (&2 pow 64))`,
  let exactly tm value quotient =
    SUBGOAL_THEN (mk_eq(tm,value)) SUBST1_TAC THENL
     [MATCH_MP_TAC INT_REM_UNIQ THEN EXISTS_TAC quotient THEN ASM_INT_ARITH_TAC; ALL_TAC] in
  REPEAT GEN_TAC THEN STRIP_TAC THEN REWRITE_TAC[unpack_entry; bit_field; INT_CONG_LREM] THEN
  CONV_TAC INT_REM_DOWN_CONV THEN ABBREV_TAC `y = x + &0x4000020000100000` THEN
  exactly `y rem &2 pow 64` `y:int` `&0` THEN
  SUBGOAL_THEN `y div &2 pow 21 = &2 pow 20 - u + &2 pow 21 * (&2 pow 20 - v) /\
                y div &2 pow 42 = &2 pow 20 - v` (CONJUNCTS_THEN SUBST1_TAC) THENL
   [ASM_LINEAR_TAC; REWRITE_TAC[INT_REM_MUL_ADD]] THEN
  exactly `(&2 pow 20 - u) rem &2 pow 21` `&2 pow 20 - u` `&0` THEN
  exactly `(&2 pow 20 - v) rem &2 pow 21` `&2 pow 20 - v` `&0` THEN
  REWRITE_TAC[int_congruent] THEN CONJ_TAC THENL
   [EXISTS_TAC `&2 pow 20 - u`; EXISTS_TAC `&2 pow 20 - v`] THEN INT_ARITH_TAC);;

let CONG_POW2_WEAKEN = prove
 (`!x y j k. (x == y) (mod (&2 pow j)) /\ k <= j ==> (x == y) (mod (&2 pow k))`,
  MESON_TAC[INT_CONG_INT_DIVIDES_MODULUS; INT_DIVIDES_POW_LE_IMP]);;

let ODD_CONG = prove
 (`!x y. (x == y) (mod (&2 pow 20)) ==> x rem &2 = y rem &2`,
  MESON_TAC[INT_REM_EQ; CONG_POW2_WEAKEN; INT_POW_1; ARITH_RULE `1 <= 20`]);;

(* The packed words are other integers with the same low 20 bits, so they take the same 20 steps,
   and by linearity the matrix appears where -2^41 and -2^62 stood. *)
let PACKED_DIVSTEPS = prove
 (`!d f g x y delta row1 row2.
     delta,row1,row2 =
       word_divsteps 20 (d rem &2 pow 64,(x rem &2 pow 20 - &2 pow 41) rem &2 pow 64,
                         (y rem &2 pow 20 - &2 pow 62) rem &2 pow 64) /\
     d rem &2 = &1 /\ abs d < &2 pow 62 /\ f rem &2 = &1 /\
     (x == f) (mod (&2 pow 20)) /\ (y == g) (mod (&2 pow 20))
     ==> delta = divstep_d 20 (d,f,g) rem &2 pow 64 /\
         ((unpack_entry 21 row1 == divstep_u 20 (d,f,g)) (mod (&2 pow 64)) /\
          (unpack_entry 42 row1 == divstep_v 20 (d,f,g)) (mod (&2 pow 64))) /\
         ((unpack_entry 21 row2 == divstep_q 20 (d,f,g)) (mod (&2 pow 64)) /\
          (unpack_entry 42 row2 == divstep_r 20 (d,f,g)) (mod (&2 pow 64)))`,
  REPEAT GEN_TAC THEN ONCE_REWRITE_TAC[GSYM INT_CONG_LREM] THEN
  SUBGOAL_THEN `&0 <= x rem &2 pow 20 /\ x rem &2 pow 20 < &2 pow 20 /\
                &0 <= y rem &2 pow 20 /\ y rem &2 pow 20 < &2 pow 20` MP_TAC THENL
   [LINEAR_TAC; ALL_TAC] THEN
  MAP_EVERY SPEC_TAC [`x rem &2 pow 20`,`x:int`; `y rem &2 pow 20`,`y:int`] THEN
  REWRITE_TAC[INT_CONG_LREM] THEN REPEAT GEN_TAC THEN STRIP_TAC THEN
  DISCH_THEN(CONJUNCTS_THEN2 MP_TAC STRIP_ASSUME_TAC) THEN
  SUBGOAL_THEN `(x - &2 pow 41 == f) (mod (&2 pow 20)) /\ (y - &2 pow 62 == g) (mod (&2 pow 20))`
  STRIP_ASSUME_TAC THENL
   [REWRITE_TAC[ARITH_RULE `41 = 20 + 21 /\ 62 = 20 + 42`; INT_POW_ADD] THEN
    ASM_SIMP_TAC[INTEGER_RULE `(x == f) (mod n) ==> (x - n * k == f) (mod n)`];
    ALL_TAC] THEN
  SUBGOAL_THEN `x rem &2 = &1 /\ (x - &2 pow 41) rem &2 = &1`
   (fun odd -> MP_TAC(CONJ (SPECL [`20`; `d:int`; `x:int`; `y:int`] DIVSTEP_LINEAR)
      (SPECL [`20`; `d:int`; `x - &2 pow 41`; `y - &2 pow 62`] DIVSTEP_LINEAR)) THEN
      REWRITE_TAC[odd]) THENL
   [ASM_MESON_TAC[ODD_CONG]; REWRITE_TAC[DIVSTEP_ENTRIES]] THEN
  SUBGOAL_THEN
   `divstep_mat 20 (d,x,y) = divstep_mat 20 (d,f,g) /\
    divstep_mat 20 (d,x - &2 pow 41,y - &2 pow 62) = divstep_mat 20 (d,f,g) /\
    divstep_d 20 (d,x - &2 pow 41,y - &2 pow 62) = divstep_d 20 (d,f,g)`
  STRIP_ASSUME_TAC THENL
   [REPEAT CONJ_TAC THEN MAP_FIRST MATCH_MP_TAC [DIVSTEP_MAT_CONGRUENCE; DIVSTEP_D_CONGRUENCE];
    ALL_TAC] THEN ASM_REWRITE_TAC[] THEN
  DISCH_THEN(fun linear ->
    W(MP_TAC o PART_MATCH (lhand o rand) WORD_DIVSTEPS o rand o lhand o snd) THEN
    ANTS_TAC THENL [ASM_REWRITE_TAC[] THEN ASM_INT_ARITH_TAC; DISCH_THEN SUBST1_TAC] THEN
    ASM_REWRITE_TAC[PAIR_EQ] THEN DISCH_THEN(fun th -> REWRITE_TAC[th]) THEN
    MP_TAC(SPECL [`&2 pow 20`; `d:int`; `x:int`; `y:int`; `20`] DIVSTEP_RANGE) THEN
    ANTS_TAC THENL [ASM_INT_ARITH_TAC; STRIP_TAC] THEN
    CONJ_TAC THEN MATCH_MP_TAC UNPACK_ROW THENL
     [EXISTS_TAC `divstep_f 20 (d,x,y)`; EXISTS_TAC `divstep_g 20 (d,x,y)`] THEN
    ASM_REWRITE_TAC[DIVSTEP_MAT_BOUNDS] THEN MP_TAC linear THEN INT_ARITH_TAC));;
