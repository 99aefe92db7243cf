(* Spells what the contracts say of lanes out in single words, for a known radix. *)

needs "slots/items.ml";;

prioritize_int();;

let WORD_OF_VALUE = prove
 (`j < n ==> word_of j (value m a n) = value m (a + j) 1`,
  REWRITE_TAC[LT_EXISTS] THEN DISCH_THEN(X_CHOOSE_THEN `e:num` SUBST1_TAC) THEN
  REWRITE_TAC[word_of; VALUE_SPLIT; value; VALUE_1] THEN
  SIMP_TAC[INT_DIV_MUL_ADD; INT_POW_EQ_0; INT_OF_NUM_EQ; ARITH_EQ; INT_DIV_LT; VALUE_BOUND] THEN
  REWRITE_TAC[INT_ADD_LID; INT_REM_MUL_ADD; INT_REM_REM]);;

let WORD_OF_BOUND = prove
 (`!j x. &0 <= word_of j x /\ word_of j x < &2 pow 64`,
  REWRITE_TAC[word_of; INT_REM_POS_EQ; INT_LT_REM_EQ] THEN INT_ARITH_TAC);;

let NUMBER_WORDS_TAC =
  MAP_EVERY (fun j -> MP_TAC(SPECL [j; `x:int`] WORD_OF_BOUND)) [`l:num`; `l + 8`; `l + 16`; `l + 24`] THEN
  REWRITE_TAC[number_in] THEN INT_ARITH_TAC;;

let NUMBER_IN_BOUND = prove
 (`!x l. &0 <= number_in x l /\ number_in x l < &2 pow 256`,REPEAT GEN_TAC THEN NUMBER_WORDS_TAC);;

let TOP_BITS_OF_WORD = prove
 (`!n. n <= 64 ==> top_bits n (number_in x l) = word_of (l + 24) x div &2 pow (64 - n)`,
  REPEAT STRIP_TAC THEN ASM_SIMP_TAC[top_bits; ARITH_RULE `n <= 64 ==> 256 - n = 192 + (64 - n)`] THEN
  SIMP_TAC[INT_POW_ADD; GSYM INT_DIV_DIV; INT_POW_LE; INT_POS] THEN AP_THM_TAC THEN AP_TERM_TAC THEN
  MATCH_MP_TAC INT_DIV_UNIQ THEN EXISTS_TAC `number_in x l - &2 pow 192 * word_of (l + 24) x` THEN NUMBER_WORDS_TAC);;

let NAMED_LANE_VALUE = prove
 (`(x - &1) rem &8 = &(named_lane x) /\ named_lane x < 8`,
  SIMP_TAC[GSYM INT_OF_NUM_LT; named_lane; INT_OF_NUM_OF_INT; INT_REM_POS; INT_LT_REM_EQ; INT_OF_NUM_EQ; ARITH_EQ] THEN
  INT_ARITH_TAC);;

let NAMED_LANE_WORDS = prove
 (`(l = named_lane x <=> (x - &1) rem &8 - &l = &0) /\
   word_of (named_lane x) (value m a 8) = value m (num_of_int(&a + (x - &1) rem &8)) 1 /\
   number_in (value m a 32) (named_lane x) =
   value m (num_of_int(&a + (x - &1) rem &8)) 1 + &2 pow 64 * value m (num_of_int(&a + (x - &1) rem &8 + &8)) 1 +
   &2 pow 128 * value m (num_of_int(&a + (x - &1) rem &8 + &16)) 1 +
   &2 pow 192 * value m (num_of_int(&a + (x - &1) rem &8 + &24)) 1`,
  SIMP_TAC[NAMED_LANE_VALUE; INT_SUB_0; INT_OF_NUM_EQ; INT_OF_NUM_ADD; NUM_OF_INT_OF_NUM; number_in; WORD_OF_VALUE;
           ARITH_RULE `l < 8 ==> l < 32 /\ l + 8 < 32 /\ l + 16 < 32 /\ l + 24 < 32`] THEN
  MATCH_ACCEPT_TAC EQ_SYM_EQ);;

(* |- word_of j (value m a n) = value m (a + j) 1, for numerals. *)
let WORD_OF_VALUE_CONV tm =
  CONV_RULE (RAND_CONV(LAND_CONV NUM_ADD_CONV)) (by_evaluation(PART_MATCH (lhand o rand) WORD_OF_VALUE tm));;

let LANE_WORDS_CONV =
  let expanded bound radix =
    CONV_RULE (RAND_CONV(REWRITE_CONV[limbs_within] THENC EXPAND_CASES_CONV THENC
                         NUM_REDUCE_CONV THENC INT_REDUCE_CONV)) (SPEC_ALL(SPEC radix bound)) in
  let bounds = allpairs expanded [carried; paired; loose] [`Radix25`; `Radix51`; `Wide51`] in
  let tops = map (fun n -> by_evaluation(SPEC n TOP_BITS_OF_WORD)) [`1`; `4`; `5`] in
  REWRITE_CONV([in_lanes; lane_count; names_lane; lane_total; NAMED_LANE_WORDS] @ tops) THENC
  ONCE_DEPTH_CONV EXPAND_CASES_CONV THENC
  GEN_REWRITE_CONV TOP_DEPTH_CONV
   ([lane; number_in; state_in; CONV_RULE (RAND_CONV(REWRITE_CONV[MAP])) (SPEC_ALL block_in); shifted; base_part;
     CONV_RULE (TOP_DEPTH_CONV(let_CONV ORELSEC BETA_CONV)) key_part] @ bounds) THENC
  NUM_REDUCE_CONV THENC ONCE_DEPTH_CONV WORD_OF_VALUE_CONV;;
