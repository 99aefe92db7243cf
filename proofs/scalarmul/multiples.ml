(* Verification's two tables: the multiples 1 to 8 of a point. *)

needs "group/addition.ml";;

prioritize_int();;

abbreviation
 `holds_multiples a m s <=>
    table_entry (&1 * a) (coordinates m s) /\ table_entry (&2 * a) (coordinates m (s + 16)) /\
    table_entry (&3 * a) (coordinates m (s + 32)) /\
    table_entry (&4 * a) (coordinates m (s + 48)) /\
    table_entry (&5 * a) (coordinates m (s + 64)) /\
    table_entry (&6 * a) (coordinates m (s + 80)) /\
    table_entry (&7 * a) (coordinates m (s + 96)) /\
    table_entry (&8 * a) (coordinates m (s + 112))`;;

let MAKE_MULTIPLES = prove
 (slots
  `!a m. value m PE 4 === px a /\ value m PH 4 === py a
         ==> wp make_multiples_program (\m'. holds_multiples a m' MULTIPLES_R) m`,
  let times j = mk_binop `int_mul` (mk_intconst(num j)) `a:int` in
  let next j =
    let sum = INT_ARITH(mk_eq(mk_binop `int_add` (times j) (times 1),times(j + 1))) in
    CALL_TAC(REWRITE_RULE[sum] (SPECL [times j; times 1] ADD_PROJECTIVE_ENTRY)) THENL
     [RULE_ASSUM_TAC(REWRITE_RULE[table_entry]) THEN ASM_REWRITE_TAC[];
      CALL_TAC(SPEC (times(j + 1)) MAKE_ENTRY)] in
  REPEAT STRIP_TAC THEN RUN_TAC[] THEN CALL_TAC(SPEC (times 1) MAKE_ENTRY) THENL
   [ASM_SIMP_TAC[INT_MUL_LID; AFFINE_COMPLETED]; MAP_EVERY next (1--7) THEN ASM_REWRITE_TAC[]]);;

let MAKE_TABLES = prove
 (slots
  `!a r m.
     (value m POINT0_X 4,value m POINT0_Y 4) = point a /\
     (value m POINT1_X 4,value m POINT1_Y 4) = point r
     ==> wp make_tables_program
          (\m'. holds_multiples (with_sign (value m HINT_NEGATIVE 1) (--a)) m' MULTIPLES_A /\
                holds_multiples (--r) m' MULTIPLES_R) m`,
  let reduced_tight = prove
   (`!a. tight(px a)`,GEN_TAC THEN MP_TAC(SPEC `a:int` COORDINATE_BOUNDS) THEN
    REWRITE_TAC[tight] THEN INT_ARITH_TAC) in
  let is_tight = ASM_REWRITE_TAC[reduced_tight] THEN NO_TAC in
  let negated = REWRITE_TAC[INT_NEG_NEG; POINT_NEG] THEN CONJ_TAC THEN SLOT_MODP_TAC[] in
  REWRITE_TAC[POINT_COORDINATES; PAIR_EQ] THEN REPEAT STRIP_TAC THEN RUN_TAC[] THEN
  TRY is_tight THEN
  CALL_TAC(SPEC (slots `with_sign (value m HINT_NEGATIVE 1) (--a)`) MAKE_MULTIPLES) THENL
   [REWRITE_TAC[with_sign] THEN COND_CASES_TAC THEN negated; is_tight;
    CALL_TAC(SPEC `--r` MAKE_MULTIPLES) THENL [negated; ASM_REWRITE_TAC[]]]);;
