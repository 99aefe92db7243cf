(* Statements on registers and a frame alone, and the proof that the machine follows them.
   This is the one place where accesses to the frame, the table and the message are shown to stay in bounds. *)

needs "machine/loads.ml";;

prioritize_int();;

(* Only calls and returns change these. *)
let pinned = new_definition
 `pinned k r <=> r = frame_reg k \/ r = table_reg k \/ r = stack_reg k \/ untouched_regs k r`;;

(* Somewhere in a kernel, with d bytes of stack to spare. *)
let placed = new_definition
 `placed k l d s <=>
    well_laid k l /\ installed k l (memory_of s) /\ ALL (permitted k l) (trace_of s) /\
    regs_of s (frame_reg k) = frame_at l /\ regs_of s (table_reg k) = table_at l /\
    stack_at l - &128 + &d <= regs_of s (stack_reg k) /\ regs_of s (stack_reg k) <= stack_at l`;;

let evolves = new_definition
 `evolves k l s s' <=>
    ALL (permitted k l) (trace_of s') /\ (!r. pinned k r ==> regs_of s' r = regs_of s r) /\
    !a. ~spans (frame_region k l) (a,&1) /\ ~(stack_at l - &128 <= a /\ a < regs_of s (stack_reg k))
        ==> memory_of s' a = memory_of s a`;;

let EVOLVES_REFL = prove
 (`placed k l d s ==> evolves k l s s`,
  SIMP_TAC[placed; evolves]);;

let EVOLVES_TRANS = prove
 (`!s'. evolves k l s s' /\ evolves k l s' s'' ==> evolves k l s s''`,
  REWRITE_TAC[evolves] THEN GEN_TAC THEN STRIP_TAC THEN
  SUBGOAL_THEN `pinned k (stack_reg k)` ASSUME_TAC THENL [REWRITE_TAC[pinned]; ASM_SIMP_TAC[]]);;

let EVOLVES_PLACED = prove
 (`placed k l d s /\ evolves k l s s' ==> placed k l d s'`,
  SIMP_TAC[placed; evolves; pinned] THEN STRIP_TAC THEN
  MATCH_MP_TAC(INST [`memory_of s`,`M:int->num`] INSTALLED_SAME) THEN ASM_REWRITE_TAC[] THEN
  REPEAT STRIP_TAC THEN FIRST_X_ASSUM MATCH_MP_TAC THEN ASM_REWRITE_TAC[] THEN ADDRESSES_TAC);;

(* The registers that an expression reads. *)
let sources = new_recursive_definition expression_RECURSION
 `sources (Lit x) = [] /\ sources (Reg r) = [r] /\
  sources (Plus a b) = APPEND (sources a) (sources b) /\
  sources (Minus a b) = APPEND (sources a) (sources b) /\
  sources (Times a b) = APPEND (sources a) (sources b) /\
  sources (Div a n) = sources a /\ sources (Mod a n) = sources a /\ sources (ByteSwap a) = sources a /\
  sources (And a b) = APPEND (sources a) (sources b) /\
  sources (Xor a b) = APPEND (sources a) (sources b) /\
  sources (IfZero c a b) = APPEND (sources c) (APPEND (sources a) (sources b))`;;

let beyond = new_definition `beyond (pointer:num) R b e = (R b + evaluate R e - R pointer) rem &2 pow 64`;;

(* Any other base than the two pointers leads into the message, unless its offset is fixed. Then it leads
   into the frame if its number is below that of the frame's pointer, and else into the table. *)
let safe = new_recursive_definition statement_RECURSION
 `(safe k (Set r e) R m <=> ~pinned k r) /\
  (safe k (Load r b e) R m <=>
     ~pinned k r /\
     if b = frame_reg k then word_offset (frame_words k + &2) (evaluate R e)
     else if b = table_reg k then word_offset (table_words k) (evaluate R e)
     else if NULL(sources e) then
       if b < frame_reg k then word_offset (frame_words k + &2) (beyond (frame_reg k) R b e)
       else word_offset (table_words k) (beyond (table_reg k) R b e)
     else in_message k m (R b) (evaluate R e) 8) /\
  (safe k (LoadByte r b e) R m <=> ~pinned k r /\ in_message k m (R b) (evaluate R e) 1) /\
  (safe k (Store b e x) R m <=> b = frame_reg k /\ word_offset (frame_words k) (evaluate R e)) /\
  (safe k (FaultUnlessZero e) R m <=> evaluate R e = &0) /\
  (safe k (Branch e n) R m <=> F) /\ (safe k (Jump e) R m <=> F) /\ (safe k (Link r) R m <=> F)`;;

let loaded = new_definition
 `loaded k R m b e =
    if b = frame_reg k then value m (word_index(evaluate R e)) 1
    else if b = table_reg k then value (table_of k) (word_index(evaluate R e)) 1
    else if NULL(sources e) then
      if b < frame_reg k then value m (word_index(beyond (frame_reg k) R b e)) 1
      else value (table_of k) (word_index(beyond (table_reg k) R b e)) 1
    else message_word (m(past_frame k 2)) (evaluate R e)`;;

let next_regs = new_recursive_definition statement_RECURSION
 `next_regs k (Set r e) R m = update r (evaluate R e) R /\
  next_regs k (Load r b e) R m = update r (loaded k R m b e) R /\
  next_regs k (LoadByte r b e) R m = update r (message_word (m(past_frame k 2)) (evaluate R e) rem &256) R /\
  next_regs k (Store b e x) R m = R /\
  next_regs k (FaultUnlessZero e) R m = R`;;

let next_frame = new_recursive_definition statement_RECURSION
 `next_frame (Set r e) R m = m /\
  next_frame (Load r b e) R m = m /\
  next_frame (LoadByte r b e) R m = m /\
  next_frame (Store b e x) R m = update (word_index(evaluate R e)) (evaluate R x rem &2 pow 64) m /\
  next_frame (FaultUnlessZero e) R m = m`;;

let next_trace = new_recursive_definition statement_RECURSION
 `next_trace (Set r e) R t = t /\
  next_trace (Load r b e) R t = CONS (Loaded b (evaluate R e) (address R b e)) t /\
  next_trace (LoadByte r b e) R t = CONS (LoadedByte(address R b e)) t /\
  next_trace (Store b e x) R t = CONS (Stored b (evaluate R e) (address R b e)) t /\
  next_trace (FaultUnlessZero e) R t = t`;;

(* The statements are safe, and Q holds of the registers and the frame that they leave. *)
let after = define
 `(after k [] Q R m <=> Q R m) /\
  (after k (CONS first rest) Q R m <=>
     safe k first R m /\ after k rest Q (next_regs k first R m) (next_frame first R m))`;;

(* The same for a list of instructions. *)
let after_block = define
 `after_block k [] Q = Q /\
  after_block k (CONS first rest) Q = after k first (after_block k rest Q)`;;

let AFTER_BLOCK_MONO = prove
 (`!block R m. after_block k block P R m /\ (!R m. P R m ==> Q R m) ==> after_block k block Q R m`,
  SUBGOAL_THEN `!statements P Q R m. after k statements P R m /\ (!R m. P R m ==> Q R m)
                                     ==> after k statements Q R m` ASSUME_TAC THEN
  LIST_INDUCT_TAC THEN REWRITE_TAC[after; after_block] THEN ASM_MESON_TAC[]);;

let execute_in = new_definition
 `execute_in s first = execute first (regs_of s) (memory_of s) (pc_of s) (trace_of s)`;;

let SAFE_LOAD = prove
 (`placed k l d s /\ safe k (Load r b e) (regs_of s) (frame_in k l (memory_of s))
   ==> permitted k l (Loaded b (evaluate (regs_of s) e) (address (regs_of s) b e)) /\
       load_word (memory_of s) (address (regs_of s) b e) =
       loaded k (regs_of s) (frame_in k l (memory_of s)) b e`,
  let inside lemma = ASM_REWRITE_TAC[beyond] THEN MATCH_MP_TAC lemma THEN ASM_REWRITE_TAC[] in
  REWRITE_TAC[placed; safe; loaded; address] THEN DISCH_THEN(CONJUNCTS_THEN2 STRIP_ASSUME_TAC (MP_TAC o CONJUNCT2)) THEN
  REPLICATE_TAC 2 (COND_CASES_TAC THENL
          [ASM_SIMP_TAC[FRAME_LOAD; TABLE_LOAD] THEN ASM_MESON_TAC[FRAME_LOAD; TABLE_LOAD]; ALL_TAC]) THEN
  COND_CASES_TAC THENL [COND_CASES_TAC THENL [inside LOAD_INSIDE_FRAME; inside LOAD_INSIDE_TABLE]; ALL_TAC] THEN
  DISCH_THEN(fun th ->
    MP_TAC(MATCH_MP MESSAGE_LOAD (end_itlist CONJ [ASSUME `well_laid k l`; th; SPEC `8` LE_REFL]))) THEN
  SIMP_TAC[permitted; load_word; MESSAGE_WORD_WHOLE]);;

let SAFE_LOAD_BYTE = prove
 (`placed k l d s /\ safe k (LoadByte r b e) (regs_of s) (frame_in k l (memory_of s))
   ==> permitted k l (LoadedByte(address (regs_of s) b e)) /\
       load_bytes 1 (memory_of s) (address (regs_of s) b e) =
       message_word (frame_in k l (memory_of s) (past_frame k 2)) (evaluate (regs_of s) e) rem &256`,
  REWRITE_TAC[placed; safe; address] THEN DISCH_THEN(CONJUNCTS_THEN2 STRIP_ASSUME_TAC (MP_TAC o CONJUNCT2)) THEN
  DISCH_THEN(fun th ->
    MP_TAC(MATCH_MP MESSAGE_LOAD (end_itlist CONJ [ASSUME `well_laid k l`; th; ARITH_RULE `1 <= 8`]))) THEN
  SIMP_TAC[permitted; INT_POW_1]);;

let STATEMENT_FOLLOWED = prove
 (`!first s.
     placed k l d s /\ safe k first (regs_of s) (frame_in k l (memory_of s))
     ==> evolves k l s (execute_in s first) /\ pc_of(execute_in s first) = pc_of s /\
         regs_of(execute_in s first) = next_regs k first (regs_of s) (frame_in k l (memory_of s)) /\
         frame_in k l (memory_of(execute_in s first)) =
           next_frame first (regs_of s) (frame_in k l (memory_of s)) /\
         stack_in l (memory_of(execute_in s first)) = stack_in l (memory_of s) /\
         trace_of(execute_in s first) = next_trace first (regs_of s) (trace_of s)`,
  let unfold =
    REWRITE_TAC[safe; execute_in; execute; next_regs; next_frame; next_trace; evolves; placed; STATE_FIELDS; ALL] in
  let only_registers =
    unfold THEN STRIP_TAC THEN ASM_REWRITE_TAC[] THEN REWRITE_TAC[update] THEN ASM_MESON_TAC[] in
  let load lemma =
    DISCH_THEN(fun th -> STRIP_ASSUME_TAC(MATCH_MP lemma th) THEN MP_TAC th) THEN only_registers in
  let store =
    unfold THEN STRIP_TAC THEN
    FIRST_X_ASSUM(X_CHOOSE_THEN `i:num` STRIP_ASSUME_TAC o MATCH_MP WORD_OFFSET) THEN
    MP_TAC FRAME_ADDRESS THEN ASM_SIMP_TAC[address; INT_ARITH `i < n ==> i < n + &2`; FRAME_STORE] THEN
    DISCH_THEN(K ALL_TAC) THEN REPEAT STRIP_TAC THEN TRY(MATCH_MP_TAC STACK_SAME THEN REPEAT STRIP_TAC) THEN
    TRY(MATCH_MP_TAC STORE_ELSEWHERE) THEN ADDRESSES_TAC in
  MATCH_MP_TAC statement_INDUCT THEN REPEAT CONJ_TAC THEN REPEAT GEN_TAC THENL
   [only_registers; load SAFE_LOAD; load SAFE_LOAD_BYTE; store; unfold; unfold; unfold; unfold THEN SIMP_TAC[]]);;

let STATEMENTS_FOLLOWED = prove
 (`!statements s.
     placed k l d s /\ after k statements Q (regs_of s) (frame_in k l (memory_of s))
     ==> evolves k l s (execute_all statements s) /\ pc_of(execute_all statements s) = pc_of s /\
         stack_in l (memory_of(execute_all statements s)) = stack_in l (memory_of s) /\
         Q (regs_of(execute_all statements s)) (frame_in k l (memory_of(execute_all statements s)))`,
  LIST_INDUCT_TAC THEN REWRITE_TAC[after; execute_all; GSYM execute_in] THENL
   [MESON_TAC[EVOLVES_REFL]; GEN_TAC THEN STRIP_TAC] THEN
  MP_TAC(SPECL [`h:statement`; `s:state`] STATEMENT_FOLLOWED) THEN ASM_REWRITE_TAC[] THEN
  STRIP_TAC THEN FIRST_X_ASSUM(MP_TAC o SPEC `execute_in s h`) THEN ASM_REWRITE_TAC[] THEN
  ASM_MESON_TAC[EVOLVES_PLACED; EVOLVES_TRANS]);;
