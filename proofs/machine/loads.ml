(* What a load finds in the frame, the table and the message, and that it may look there. *)

needs "machine/memory.ml";;

prioritize_int();;

let word_offset = new_definition
 `word_offset words offset <=> &0 <= offset /\ offset < &8 * words /\ offset rem &8 = &0`;;

let word_index = new_definition `word_index offset = num_of_int(offset div &8)`;;

let WORD_OFFSET = prove
 (`word_offset words offset ==> ?i. &i < words /\ offset = &8 * &i /\ word_index (&8 * &i) = i`,
  REWRITE_TAC[word_offset; word_index] THEN STRIP_TAC THEN EXISTS_TAC `num_of_int(offset div &8)` THEN
  SIMP_TAC[INT_DIV_MUL; INT_OF_NUM_EQ; ARITH_EQ; NUM_OF_INT_OF_NUM] THEN
  ASM_SIMP_TAC[INT_OF_NUM_OF_INT; INT_LE_DIV; INT_POS] THEN
  MP_TAC(SPECL [`offset:int`; `&8`] INT_DIVISION) THEN ADDRESSES_TAC);;

let FRAME_ADDRESS,TABLE_ADDRESS = (CONJ_PAIR o prove)
 (`(well_laid k l /\ &i < frame_words k + &2 ==> (frame_at l + &8 * &i) rem &2 pow 64 = frame_at l + &8 * &i) /\
   (well_laid k l /\ &i < table_words k ==> (table_at l + &8 * &i) rem &2 pow 64 = table_at l + &8 * &i)`,
  REWRITE_TAC[well_laid; message_well_laid; REGIONS; INT_REM_EQ_SELF] THEN REPEAT STRIP_TAC THEN DISJ2_TAC THEN
  ADDRESSES_TAC);;

let FRAME_LOAD = prove
 (`well_laid k l /\ installed k l M /\ word_offset (frame_words k + &2) offset
   ==> permitted k l (Loaded b shown ((frame_at l + offset) rem &2 pow 64)) /\
       load_word M ((frame_at l + offset) rem &2 pow 64) = value (frame_in k l M) (word_index offset) 1`,
  REWRITE_TAC[installed] THEN STRIP_TAC THEN
  FIRST_X_ASSUM(X_CHOOSE_THEN `i:num` STRIP_ASSUME_TAC o MATCH_MP WORD_OFFSET) THEN
  MP_TAC FRAME_ADDRESS THEN ASM_SIMP_TAC[] THEN DISCH_THEN(K ALL_TAC) THEN
  CONJ_TAC THENL [ASM_CASES_TAC `&i < frame_words k` THEN MESSAGE_ADDRESSES_TAC; REWRITE_TAC[VALUE_1; frame_in]] THEN
  REPEAT COND_CASES_TAC THEN ASM_REWRITE_TAC[LOAD_BOUND; INT_ARITH `&8 * (n + &1) = &8 * n + &8`] THENL
   [ASM_MESON_TAC[LOAD_BOUND]; ASM_MESON_TAC[LOAD_BOUND]; MATCH_MP_TAC(TAUT `F ==> p`) THEN MESSAGE_ADDRESSES_TAC]);;

let TABLE_LOAD = prove
 (`well_laid k l /\ installed k l M /\ word_offset (table_words k) offset
   ==> permitted k l (Loaded b shown ((table_at l + offset) rem &2 pow 64)) /\
       load_word M ((table_at l + offset) rem &2 pow 64) = value (table_of k) (word_index offset) 1`,
  REWRITE_TAC[installed] THEN STRIP_TAC THEN
  FIRST_X_ASSUM(X_CHOOSE_THEN `i:num` STRIP_ASSUME_TAC o MATCH_MP WORD_OFFSET) THEN
  MP_TAC TABLE_ADDRESS THEN ASM_SIMP_TAC[] THEN DISCH_THEN(K ALL_TAC) THEN MESSAGE_ADDRESSES_TAC);;

let LOAD_INSIDE_FRAME,LOAD_INSIDE_TABLE =
  let inside origin words source lemma = prove
   (vsubst [origin,`origin:int`; words,`words:int`; source,`source:num->int`]
     `well_laid k l /\ installed k l M
      ==> word_offset words ((base + offset - origin) rem &2 pow 64)
      ==> permitted k l (Loaded b offset ((base + offset) rem &2 pow 64)) /\
          load_word M ((base + offset) rem &2 pow 64) =
          value source (word_index((base + offset - origin) rem &2 pow 64)) 1`,
    SUBGOAL_THEN (vsubst [origin,`origin:int`]
      `(base + offset) rem &2 pow 64 = (origin + (base + offset - origin) rem &2 pow 64) rem &2 pow 64`) SUBST1_TAC THENL
     [CONV_TAC INT_REM_DOWN_CONV THEN AP_THM_TAC THEN AP_TERM_TAC THEN INT_ARITH_TAC;
      STRIP_TAC THEN DISCH_TAC THEN MATCH_MP_TAC lemma THEN ASM_REWRITE_TAC[]]) in
  inside `frame_at l` `frame_words k + &2` `frame_in k l M` FRAME_LOAD,
  inside `table_at l` `table_words k` `table_of k` TABLE_LOAD;;

(* Where `frame_in` has the message's address (0), its length (1) and the message itself (2). *)
let past_frame = new_definition `past_frame k j = num_of_int(frame_words k + &j)`;;

(* A load from the message has that address in its base register. *)
let in_message = new_definition
 `in_message k m base offset width <=>
    base = value m (past_frame k 0) 1 /\ &0 <= offset /\ offset + &width <= value m (past_frame k 1) 1`;;

let PAST_FRAME = prove
 (`well_laid k l
   ==> value (frame_in k l M) (past_frame k 0) 1 = message_at l /\
       value (frame_in k l M) (past_frame k 1) 1 = message_length l /\
       frame_in k l M (past_frame k 2) = message_in l M`,
  DISCH_TAC THEN SUBGOAL_THEN `!j. &0 <= frame_words k + &j` ASSUME_TAC THENL
   [GEN_TAC THEN MESSAGE_ADDRESSES_TAC; ASM_SIMP_TAC[VALUE_1; frame_in; past_frame; INT_OF_NUM_OF_INT]] THEN
  REWRITE_TAC[INT_ARITH `~(n + &j < n) /\ (n + &j = n <=> &j = &0)`; INT_EQ_ADD_LCANCEL; INT_OF_NUM_EQ; ARITH_EQ] THEN
  REWRITE_TAC[INT_REM_EQ_SELF] THEN MESSAGE_ADDRESSES_TAC);;

let MESSAGE_LOAD = prove
 (`well_laid k l /\ in_message k (frame_in k l M) base offset width /\ width <= 8
   ==> spans (message_region l) ((base + offset) rem &2 pow 64,&width) /\
       load_bytes width M ((base + offset) rem &2 pow 64) =
       message_word (frame_in k l M (past_frame k 2)) offset rem &256 pow width`,
  REWRITE_TAC[IMP_CONJ] THEN DISCH_TAC THEN ASM_SIMP_TAC[in_message; PAST_FRAME] THEN REPEAT DISCH_TAC THEN
  SUBGOAL_THEN `(message_at l + offset) rem &2 pow 64 = message_at l + offset /\ &0 <= offset /\
                offset + &width <= message_length l` STRIP_ASSUME_TAC THENL
   [REWRITE_TAC[INT_REM_EQ_SELF] THEN MESSAGE_ADDRESSES_TAC; ASM_REWRITE_TAC[]] THEN
  CONJ_TAC THENL [MESSAGE_ADDRESSES_TAC; ASM_SIMP_TAC[MESSAGE_WORD_PART; message_in]] THEN
  MP_TAC(INST [`num_of_int offset`,`j:num`; `width:num`,`k:num`; `num_of_int(message_length l)`,`n:num`;
               `message_at l`,`a:int`] LOAD_BYTES_PART) THEN
  SUBGOAL_THEN `&0 <= message_length l` ASSUME_TAC THENL [MESSAGE_ADDRESSES_TAC; ALL_TAC] THEN
  ASM_SIMP_TAC[GSYM INT_OF_NUM_LE; GSYM INT_OF_NUM_ADD; INT_OF_NUM_OF_INT]);;
