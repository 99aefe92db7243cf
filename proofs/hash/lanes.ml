(* One block of SHA-512 in each lane, in five stages of sixteen rounds. *)

needs "lanes/tactics.ml";;

prioritize_int();;

let WORD_FROM = prove
 (`!t. t < 16 ==> EL t (words_from M n) = sha512_W M (n + t)`,
  let words = elements_of(CONV_RULE (RAND_CONV(REWRITE_CONV[MAP])) (SPEC_ALL words_from)) in
  CONV_TAC EXPAND_CASES_CONV THEN REWRITE_TAC words);;

(* Any sixteen words in a row determine the rest of the schedule. *)
let SCHEDULE_FROM = prove
 (`!t. sha512_W (words_from M n) t = sha512_W M (n + t)`,
  MATCH_MP_TAC num_WF THEN REPEAT STRIP_TAC THEN GEN_REWRITE_TAC LAND_CONV [sha512_W] THEN
  COND_CASES_TAC THENL [ASM_SIMP_TAC[WORD_FROM]; GEN_REWRITE_TAC RAND_CONV [sha512_W]] THEN
  ASM_SIMP_TAC[ARITH_RULE
   `~(t < 16) ==> ~(n + t < 16) /\ t - 2 < t /\ t - 7 < t /\ t - 15 < t /\ t - 16 < t /\
                  (n + t) - 2 = n + t - 2 /\ (n + t) - 7 = n + t - 7 /\
                  (n + t) - 15 = n + t - 15 /\ (n + t) - 16 = n + t - 16`]);;

let NEXT_STAGE_WORDS = prove
 (`words_from (words_from M n) 16 = words_from M (n + 16)`,
  GEN_REWRITE_TAC BINOP_CONV [words_from] THEN REWRITE_TAC[SCHEDULE_FROM; ADD_ASSOC]);;

let FIRST_STAGE_WORDS = prove
 (`words_from (block_in x l) 0 = block_in x l`,
  let words = elements_of(CONV_RULE (RAND_CONV(REWRITE_CONV[MAP])) (SPEC_ALL block_in)) in
  REWRITE_TAC[words_from; MAP; ADD_CLAUSES] THEN ONCE_REWRITE_TAC[sha512_W] THEN
  CONV_TAC(DEPTH_CONV NUM_LT_CONV) THEN REWRITE_TAC words THEN REWRITE_TAC[block_in; MAP]);;

let STAGE = prove
 (`(!t. t < 16 ==> EL t Ks = EL (n + t) sha512_K)
   ==> rounds_with (sha512_rounds H M n) Ks (words_from M n) 16 = sha512_rounds H M (n + 16)`,
  DISCH_TAC THEN
  SUBGOAL_THEN `!t. t <= 16 ==> rounds_with (sha512_rounds H M n) Ks (words_from M n) t = sha512_rounds H M (n + t)`
   (fun th -> SIMP_TAC[th; LE_REFL]) THEN
  INDUCT_TAC THEN ASM_SIMP_TAC[rounds_with; sha512_rounds; ADD_CLAUSES; LE_SUC_LT; LT_IMP_LE; WORD_FROM]);;

(* STAGE with its constants spelled out, as the program sets them. *)
let stage_rules =
  let constants = elements_of sha512_K in
  let stage i =
    let own = REFL(mk_flist(map (fun t -> rand(concl(el (16 * i + t) constants))) (0--15))) in
    let th = INST [mk_small_numeral(16 * i),`n:num`; rand(concl own),`Ks:int list`] STAGE in
    let agree = EXPAND_CASES_CONV THENC NUM_REDUCE_CONV THENC REWRITE_CONV(elements_of own @ constants) in
    CONV_RULE NUM_REDUCE_CONV (MP th (EQT_ELIM(agree(lhand(concl th))))) in
  map stage (0--4);;

let FIRST_STAGE = REWRITE_RULE[FIRST_STAGE_WORDS; sha512_rounds] (INST [`block_in x l`,`M:int list`] (hd stage_rules));;

let SHA512_BLOCK_BATCH_KERNEL = prove
 (slots
  `!m. T ==>
       wp (sha512_block_batch_kernel_program wide)
        (\m'. (!l. l < 8
                   ==> state_in (value m' LANE_HASH_VALUES 64) l =
                       if l < lane_count wide
                       then sha512_compress (state_in (value m LANE_HASH_VALUES 64) l) (block_in (value m LANE_BLOCKS 128) l)
                       else state_in (value m LANE_HASH_VALUES 64) l) /\
              value m' LANE_BLOCKS (LANE_HASH_END - LANE_BLOCKS) = &0) m`,
  REPEAT STRIP_TAC THEN RUN_TAC(map definition_of [`rounds_lanes_program wide`; `next_words_lanes_program wide`]) THEN
  CONJ_TAC THENL [X_GEN_TAC `l:num` THEN DISCH_TAC; FIRST_ASSUM ACCEPT_TAC] THEN
  FIRST_X_ASSUM(fun added -> REWRITE_TAC[MATCH_MP added (ASSUME `l < 8`)]) THEN
  ASM_CASES_TAC `l < lane_count wide` THENL [AT_LANE_TAC(ASSUME `l < lane_count wide`); ALL_TAC] THEN
  ASM_REWRITE_TAC[sha512_compress; NEXT_STAGE_WORDS] THEN CONV_TAC NUM_REDUCE_CONV THEN
  REWRITE_TAC(FIRST_STAGE::stage_rules));;
