(* Constant time, by following backwards what must be public for every address to be.

   A public set is a list of registers and a list of frame words. The program counter, the trace
   and the three pointers are always public. *)

needs "machine/safety.ml";;

prioritize_int();;

let EVALUATE_SOURCES = prove
 (`!R R' e. (!r. MEM r (sources e) ==> R r = R' r) ==> evaluate R e = evaluate R' e`,
  GEN_TAC THEN GEN_TAC THEN MATCH_MP_TAC expression_INDUCT THEN
  SIMP_TAC[sources; evaluate; MEM_APPEND; MEM] THEN MESON_TAC[]);;

let without = define
 `without (x:num) [] = [] /\
  without x (CONS y rest) = if x = y then without x rest else CONS y (without x rest)`;;

let joined = define
 `joined [] (l:num list) = l /\
  joined (CONS x rest) l = if MEM x l then joined rest l else joined rest (CONS x l)`;;

let MEM_WITHOUT = prove
 (`!x y l. MEM y (without x l) <=> ~(x = y) /\ MEM y l`,
  GEN_TAC THEN GEN_TAC THEN LIST_INDUCT_TAC THEN REWRITE_TAC[without; MEM] THEN
  COND_CASES_TAC THEN ASM_REWRITE_TAC[MEM] THEN ASM_MESON_TAC[]);;

let MEM_JOINED = prove
 (`!x a b. MEM x (joined a b) <=> MEM x a \/ MEM x b`,
  GEN_TAC THEN LIST_INDUCT_TAC THEN REWRITE_TAC[joined; MEM] THEN GEN_TAC THEN
  COND_CASES_TAC THEN ASM_REWRITE_TAC[MEM] THEN ASM_MESON_TAC[]);;

let NULL_EQ_NIL = MESON[NULL; NOT_CONS_NIL; list_CASES] `NULL(l:A list) <=> l = []`;;

let fixed_index = new_definition `fixed_index e = word_index(evaluate (\r. &0) e)`;;

let demand_address = new_definition
 `demand_address r b e rs (ws:num list) = if MEM r rs then NONE else SOME(joined (CONS b (sources e)) rs,ws)`;;

(* What must be public before a statement, if rs and ws are to be public after it. A public value
   may be loaded, and anything may be stored, only at a fixed offset. The table and the two words after
   the frame are always public, and the message never is. *)
let demand = new_recursive_definition statement_RECURSION
 `demand k (Set r e) rs ws =
    SOME((if MEM r rs then joined (without (frame_reg k) (without (table_reg k) (sources e))) (without r rs)
          else rs),ws) /\
  demand k (Load r b e) rs ws =
    (if ~(b = frame_reg k \/ b = table_reg k) then demand_address r b e rs ws
     else if ~MEM r rs then SOME(joined (sources e) rs,ws)
     else if ~NULL(sources e) then NONE
     else if b = frame_reg k /\ &(fixed_index e) < frame_words k then SOME(without r rs,joined [fixed_index e] ws)
     else SOME(without r rs,ws)) /\
  demand k (LoadByte r b e) rs ws = demand_address r b e rs ws /\
  demand k (Store b e x) rs ws =
    (if ~NULL(sources e) then NONE
     else if MEM (fixed_index e) ws then SOME(joined (sources x) rs,without (fixed_index e) ws)
     else SOME(rs,ws)) /\
  demand k (FaultUnlessZero e) rs ws = SOME(rs,ws)`;;

let demand_before = define
 `demand_before k first NONE = NONE /\ demand_before k first (SOME(rs,ws)) = demand k first rs ws`;;

let demand_all = define
 `demand_all k [] G = SOME G /\
  demand_all k (CONS first rest) G = demand_before k first (demand_all k rest G)`;;

let pointer_reg = new_definition
 `pointer_reg k r <=> r = frame_reg k \/ r = table_reg k \/ r = stack_reg k`;;

let agree = new_definition
 `agree k l (rs,ws) s1 s2 <=>
    pc_of s1 = pc_of s2 /\ trace_of s1 = trace_of s2 /\
    (!r. pointer_reg k r \/ MEM r rs ==> regs_of s1 r = regs_of s2 r) /\
    (!i. MEM i ws ==> frame_in k l (memory_of s1) i = frame_in k l (memory_of s2) i)`;;

let POINTER_WORDS_PUBLIC = prove
 (`word_offset (frame_words k + &2) offset /\ ~(&(word_index offset) < frame_words k)
   ==> frame_in k l M (word_index offset) = frame_in k l M' (word_index offset)`,
  DISCH_THEN(CONJUNCTS_THEN2 (X_CHOOSE_THEN `i:num` STRIP_ASSUME_TAC o MATCH_MP WORD_OFFSET) MP_TAC) THEN
  ASM_SIMP_TAC[frame_in] THEN DISCH_TAC THEN REPEAT(COND_CASES_TAC THEN REWRITE_TAC[]) THEN
  MATCH_MP_TAC(TAUT `F ==> p`) THEN ADDRESSES_TAC);;

let STATEMENT_HIDES = prove
 (`!first G rs ws s1 s2.
     placed k l d s1 /\ placed k l d s2 /\ safe k first (regs_of s1) (frame_in k l (memory_of s1)) /\
     safe k first (regs_of s2) (frame_in k l (memory_of s2)) /\
     demand k first rs ws = SOME G /\ agree k l G s1 s2
     ==> agree k l (rs,ws) (execute_in s1 first) (execute_in s2 first)`,
  let same e =
    SUBGOAL_THEN (vsubst [e,`e:expression`] `evaluate (regs_of s1) e = evaluate (regs_of s2) e`)
      SUBST_ALL_TAC THENL
     [MATCH_MP_TAC EVALUATE_SOURCES THEN ASM_MESON_TAC[MEM; pointer_reg]; ALL_TAC] in
  let fixed_at e =
    SUBGOAL_THEN (vsubst [e,`e:expression`] `word_index(evaluate (regs_of s2) e) = fixed_index e`)
      SUBST_ALL_TAC THENL
     [REWRITE_TAC[fixed_index] THEN AP_TERM_TAC THEN MATCH_MP_TAC EVALUATE_SOURCES THEN
      ASM_REWRITE_TAC[MEM] THEN NO_TAC; ALL_TAC] in
  let each_branch =
    REPEAT(COND_CASES_TAC THEN ASM_REWRITE_TAC[distinctness "option"]) THEN
    REWRITE_TAC[injectivity "option"] THEN DISCH_THEN(SUBST1_TAC o SYM) THEN
    REWRITE_TAC[agree; MEM_JOINED; MEM_WITHOUT; MEM] THEN STRIP_TAC in
  let finish = ASM_REWRITE_TAC[update; VALUE_1] THEN ASM_MESON_TAC[pinned; pointer_reg] in
  let other_load =
    POP_ASSUM_LIST(fun cases -> REWRITE_TAC cases THEN MAP_EVERY ASSUME_TAC cases) THEN
    DISCH_THEN(ASSUME_TAC o CONJUNCT1) THEN each_branch THEN same `a2:expression` THEN finish in
  let frame_load =
    POP_ASSUM SUBST1_TAC THEN REWRITE_TAC[] THEN STRIP_TAC THEN each_branch THEN same `a2:expression` THEN
    MP_TAC(INST [`evaluate (regs_of s2) a2`,`offset:int`; `memory_of s1`,`M:int->num`; `memory_of s2`,`M':int->num`]
                POINTER_WORDS_PUBLIC) THEN
    TRY(fixed_at `a2:expression`) THEN DISCH_TAC THEN finish in
  REPEAT GEN_TAC THEN DISCH_THEN(fun th -> GEN_REWRITE_TAC I [agree] THEN MP_TAC th) THEN
  REWRITE_TAC[IMP_CONJ] THEN REPLICATE_TAC 4 DISCH_TAC THEN
  MP_TAC(SPECL [`first:statement`; `s1:state`] STATEMENT_FOLLOWED) THEN
  MP_TAC(SPECL [`first:statement`; `s2:state`] STATEMENT_FOLLOWED) THEN ASM_REWRITE_TAC[] THEN
  REPLICATE_TAC 2 (DISCH_THEN(fun th -> REWRITE_TAC[th])) THEN
  POP_ASSUM_LIST(MP_TAC o hd) THEN
  DISJ_CASES_THEN (REPEAT_TCL DISJ_CASES_THEN (REPEAT_TCL CHOOSE_THEN SUBST1_TAC))
   (SPEC `first:statement` (cases "statement")) THEN
  REWRITE_TAC[safe; demand; demand_address; loaded; next_regs; next_frame; next_trace; address; NULL_EQ_NIL] THENL
   [DISCH_TAC THEN each_branch THENL [same `a1:expression`; ALL_TAC] THEN finish;
    ASM_CASES_TAC `a1 = frame_reg k` THENL [frame_load; ASM_CASES_TAC `a1 = table_reg k` THEN other_load];
    other_load;
    DISCH_THEN(ASSUME_TAC o CONJUNCT1) THEN each_branch THEN same `a1:expression` THEN
    fixed_at `a1:expression` THENL [same `a2:expression`; ALL_TAC] THEN finish;
    DISCH_TAC THEN each_branch THEN finish]);;

let STATEMENTS_HIDE = prove
 (`!statements G s1 s2.
     placed k l d s1 /\ after k statements P (regs_of s1) (frame_in k l (memory_of s1)) /\
     placed k l d s2 /\ after k statements Q (regs_of s2) (frame_in k l (memory_of s2)) /\
     demand_all k statements H = SOME G /\ agree k l G s1 s2
     ==> agree k l H (execute_all statements s1) (execute_all statements s2)`,
  LIST_INDUCT_TAC THEN REWRITE_TAC[after; execute_all; demand_all; GSYM execute_in] THENL
   [MESON_TAC[injectivity "option"]; REPEAT GEN_TAC] THEN
  DISJ_CASES_THEN2 (fun th -> REWRITE_TAC[th; demand_before; distinctness "option"])
   (X_CHOOSE_THEN `rs:num list` (X_CHOOSE_TAC `ws:num list`))
   (ISPEC `demand_all k t H` (MESON[cases "option"; PAIR_SURJECTIVE]
      `!x:(A#B)option. x = NONE \/ ?a b. x = SOME(a,b)`)) THEN
  ASM_REWRITE_TAC[demand_before] THEN STRIP_TAC THEN FIRST_X_ASSUM MATCH_MP_TAC THEN
  EXISTS_TAC `(rs:num list),(ws:num list)` THEN ASM_SIMP_TAC[STATEMENT_FOLLOWED] THEN
  ASM_MESON_TAC[STATEMENT_FOLLOWED; EVOLVES_PLACED; STATEMENT_HIDES]);;
