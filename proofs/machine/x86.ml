(* Calls, returns and entry points on x86-64. *)

needs "machine/witness.ml";;
needs "tactics/decoders.ml";;
needs "tactics/kernels.ml";;

let X86_MEANING_RULE = CONV_RULE(ONCE_DEPTH_CONV(fun tm ->
  if is_comb tm && rator tm = `x86_meaning` then EVALUATION_CONV (APPEND::x86_rules) tm else fail()));;

let X86_REGISTERS = end_itlist CONJ (filter (is_numeral o rand o concl) (filter (is_eq o concl) !x86_definitions));;

let is_x86 = new_definition
 `is_x86 cpu k <=>
    frame_reg k = 7 /\ table_reg k = 6 /\ stack_reg k = 4 /\
    !r. untouched_regs k r <=> r = 5 \/ ~MEM AVX2 cpu /\ (r = 24 \/ is_vector_lane r)`;;

let x86_roles = REWRITE_RULE[is_x86] (ASSUME `is_x86 cpu k`);;

let [IS_VECTOR_LANE; IS_AVX512_STATE] =
  map (CONV_RULE NUM_REDUCE_CONV o REWRITE_RULE !x86_definitions) [is_vector_lane; is_avx512_state];;

(* Calls and returns change only rsp and RESULT. *)
let UNTOUCHED_BY_CALLS = prove
 (`(r = 5 \/ ~MEM AVX2 cpu /\ (r = 24 \/ is_vector_lane r) ==> ~(r = 4) /\ ~(r = 22)) /\
   (is_vector_lane r ==> ~(r = 4) /\ ~(r = 22)) /\ (is_avx512_state r ==> ~(r = 4) /\ ~(r = 22))`,
  REWRITE_TAC[IS_VECTOR_LANE; IS_AVX512_STATE] THEN BOOL_CASES_TAC `MEM AVX2 cpu` THEN ARITH_TAC);;

(* Runs the one instruction that an assumption places at the program counter. *)
let X86_STEP_TAC =
  FIRST_ASSUM(fun at -> FIRST_ASSUM(fun here -> FIRST_ASSUM(fun pc ->
    STRIP_ASSUME_TAC(X86_MEANING_RULE(MATCH_MP INSTRUCTION_FETCHED (end_itlist CONJ [at; here; pc]))) THEN
    STRIP_ASSUME_TAC(REWRITE_RULE[x86_roles; placed] here)))) THEN
  ASM_REWRITE_TAC[execute_all; execute; after_fetch; STATE_FIELDS; address; evaluate; update] THEN
  CONV_TAC NUM_REDUCE_CONV THEN REWRITE_TAC[INT_ADD_RID; INT_REM_REM; INT_OF_NUM_EQ; ARITH_EQ];;

let STACK_UNWRAPPED_TAC address =
  SUBGOAL_THEN (vsubst [address,`a:int`] `a rem &2 pow 64 = a`) (fun th -> REWRITE_TAC[th]) THENL
   [REWRITE_TAC[INT_REM_EQ_SELF] THEN DISJ2_TAC THEN ADDRESSES_TAC; ALL_TAC];;

let ON_STACK_TAC =
  ASM_REWRITE_TAC[ALL; APPEND; INT_ADD_ASSOC; GSYM INT_SUB] THEN
  REWRITE_TAC[permitted; above_stack_pointer; x86_roles] THEN ADDRESSES_TAC;;

let X86_CALL = prove
 (`is_x86 cpu k ==> instruction_at k a (x86_meaning(Xcall distance)) b ==> calls_at k 8 a (b + distance) b`,
  REPEAT DISCH_TAC THEN REWRITE_TAC[calls_at; transfers; LE_REFL; stack_moved] THEN
  FIRST_ASSUM(fun th -> REWRITE_TAC[MATCH_MP INSTRUCTION_IN_CODE th]) THEN
  MAP_EVERY EXISTS_TAC
   [`1`; `\l sp. [Branched T; Stored 4 (&0) (sp - &8); Fetched (code_at l + a) (num_of_int(b - a))]`] THEN
  REPEAT GEN_TAC THEN STRIP_TAC THEN REWRITE_TAC[x86_roles] THEN
  X86_STEP_TAC THEN STACK_UNWRAPPED_TAC `regs_of s 4 - &8` THEN
  CONJ_TAC THENL [REWRITE_TAC[INT_SUB] THEN MESON_TAC[UNTOUCHED_BY_CALLS]; ON_STACK_TAC]);;

let X86_RET_STEP = prove
 (`is_x86 cpu k /\ instruction_at k a (x86_meaning Xret) b /\ placed k l d s /\ pc_of s = code_at l + a
   ==> machine_steps (decoder_of k) 1 s =
       State (update 4 (regs_of s 4 + &8) (update 22 (load_word (memory_of s) (regs_of s 4)) (regs_of s)))
             (memory_of s) (load_word (memory_of s) (regs_of s 4))
             (APPEND [Loaded 4 (&0) (regs_of s 4); Fetched (code_at l + a) (num_of_int(b - a))] (trace_of s)) /\
       ALL (permitted k l) [Loaded 4 (&0) (regs_of s 4); Fetched (code_at l + a) (num_of_int(b - a))]`,
  STRIP_TAC THEN X86_STEP_TAC THEN
  STACK_UNWRAPPED_TAC `regs_of s 4` THEN STACK_UNWRAPPED_TAC `regs_of s 4 + &8` THEN
  ON_STACK_TAC);;

let X86_RETURN = prove
 (`is_x86 cpu k ==> instruction_at k a (x86_meaning Xret) b ==> returns_at k 8 a`,
  REPEAT DISCH_TAC THEN REWRITE_TAC[returns_at; transfers; stack_moved] THEN
  MAP_EVERY EXISTS_TAC [`1`; `\l sp. [Loaded 4 (&0) sp; Fetched (code_at l + a) (num_of_int(b - a))]`] THEN
  REPEAT GEN_TAC THEN STRIP_TAC THEN MP_TAC(INST [`0`,`d:num`] X86_RET_STEP) THEN
  ASM_REWRITE_TAC[x86_roles] THEN
  SIMP_TAC[STATE_FIELDS; update; ARITH_EQ] THEN MESON_TAC[UNTOUCHED_BY_CALLS]);;

(* With vectors, word 7 keeps MXCSR, and the vector registers end cleared. *)
let x86_saves = new_definition
 `x86_saves vectors R m (R':num->int) m' <=>
    same_outside [0,16] m m' /\
    value m' 2 1 = R 3 rem &2 pow 64 /\ value m' 3 1 = R 12 rem &2 pow 64 /\
    value m' 4 1 = R 13 rem &2 pow 64 /\ value m' 5 1 = R 14 rem &2 pow 64 /\
    value m' 6 1 = R 15 rem &2 pow 64 /\
    (vectors ==> value m' 7 1 = R 24 rem &2 pow 32)`;;

let x86_restorable = new_definition `x86_restorable vectors m <=> vectors ==> value m 7 1 < &2 pow 16`;;

let x86_restores = new_definition
 `x86_restores vectors avx512 (R:num->int) m R' m' <=>
    same_outside [0,16] m m' /\ value m' 0 16 = &0 /\
    R' 3 = value m 2 1 /\ R' 12 = value m 3 1 /\ R' 13 = value m 4 1 /\ R' 14 = value m 5 1 /\
    R' 15 = value m 6 1 /\
    R' 0 = &0 /\ R' 1 = &0 /\ R' 2 = &0 /\ R' 8 = &0 /\ R' 9 = &0 /\ R' 10 = &0 /\ R' 11 = &0 /\
    R' 16 = &0 /\ R' 17 = &1 /\ R' 18 = &0 /\ R' 19 = &0 /\
    (vectors ==> R' 24 = value m 7 1 rem &2 pow 32 /\ !r. is_vector_lane r ==> R' r = &0) /\
    (avx512 ==> !r. is_avx512_state r ==> R' r = &0)`;;

let each_register_cleared = map
  (REWRITE_CONV[IS_VECTOR_LANE; IS_AVX512_STATE; ARITH_RULE `a <= r /\ r <= b <=> r < b + 1 /\ a <= r`; IMP_CONJ] THENC
   NUM_REDUCE_CONV THENC EXPAND_CASES_CONV THENC NUM_REDUCE_CONV)
  [`!r. is_vector_lane r ==> R r = &0`; `!r. is_avx512_state r ==> R r = &0`];;

let X86_KERNEL = prove
 (`is_x86 cpu k
   ==> runs k secret 128 nothing_public nothing_public
         (\Q at R m. at = entry /\
            after_block k prologue (\R. wp p (\m'. !R'. after_block k epilogue (Q last) R' m')) R m)
   ==> instruction_at k last (x86_meaning Xret) b
   ==> (!R m. after_block k prologue (x86_saves (MEM AVX2 cpu) R m) R m)
   ==> (!R m. x86_restorable (MEM AVX2 cpu) m
              ==> after_block k epilogue (x86_restores (MEM AVX2 cpu) (MEM AVX512F cpu) R m) R m)
   ==> fulfils p requires ensures ==> kernel (k,system_v cpu) entry secret requires ensures`,
  let small = prove(`&0 <= x /\ x < &2 pow 16 ==> x rem &2 pow 32 = x`,REWRITE_TAC[INT_REM_EQ_SELF] THEN INT_ARITH_TAC) in
  DISCH_TAC THEN AROUND_PARTS_TAC [x86_saves; x86_restores] THEN
  REWRITE_TAC([kernel; system_v; X86_REGISTERS; ALL] @ convention_fields) THEN
  EXISTS_TAC `\l. APPEND [Loaded 4 (&0) (stack_at l); Fetched (code_at l + last) (num_of_int(b - last))] (leak l)` THEN
  UP_TO_RETURN_TAC [x86_saves; x86_restores]
   (REWRITE_TAC[x86_saves; x86_restorable] THEN SIMP_TAC[ARITH] THEN ASM_SIMP_TAC[small]) THEN
  MP_TAC(INST [`last:int`,`a:int`; `128`,`d:num`; `t:state`,`s:state`] X86_RET_STEP) THEN
  PINNED_KEPT_TAC x86_roles THEN
  ASM_SIMP_TAC[STATE_FIELDS; update; ARITH; kept_in_bounds; ALL_APPEND; CONJUNCT2 UNTOUCHED_BY_CALLS] THEN
  DISCH_THEN(K ALL_TAC) THEN MAP_EVERY ASM_CASES_TAC [`MEM AVX2 cpu`; `MEM AVX512F cpu`] THEN
  ASM_SIMP_TAC[INT_REM_LT; ARITH; small]);;

let X86_ENTERABLE = prove
 (`is_x86 cpu k ==> small_backend k
   ==> !entry. ?l s. arrives k entry l s /\ on_entry (system_v cpu) s /\ frame_in k l (memory_of s) = (\i. &0)`,
  REWRITE_TAC[is_x86] THEN REPEAT STRIP_TAC THEN MATCH_MP_TAC SOME_STATE_ARRIVES THEN
  ASM_REWRITE_TAC([system_v; X86_REGISTERS; ARITH_EQ] @ convention_fields) THEN
  SIMP_TAC[ARITH_EQ] THEN INT_ARITH_TAC);;

let x86_register_names =
  let general = ["rax"; "rcx"; "rdx"; "rbx"; "rsp"; "rbp"; "rsi"; "rdi"] @ map (Printf.sprintf "r%d") (8--15) in
  let lane size y l = Printf.sprintf "%s%d_%d" size y l,32 + 128 * (l / 4) + 4 * y + l mod 4 in
  zip general (0--15) @ allpairs (lane "ymm") (0--15) (0--3) @ allpairs (lane "zmm") (0--31) (0--7);;

let x86_prover description (listing,definition) =
  let k,made = dest_eq(concl definition) in
  let cpu = hd(snd(strip_comb made)) in
  let extensions =
    map (EVALUATION_CONV x86_rules o vsubst [cpu,`cpu:x86_extension list`]) [`MEM AVX2 cpu`; `MEM AVX512F cpu`] in
  let definitions = [definition; x86_backend; X86_REGISTERS] in
  let x86 = EQT_ELIM(REWRITE_CONV(is_x86::definitions @ backend_fields) (list_mk_comb(`is_x86`,[cpu; k]))) in
  let for_x86 rule = X86_MEANING_RULE(MATCH_MP rule x86) in
  let single rule = function
      [th] -> (try apply_rule rule th with Failure _ -> failwith "it is another instruction")
    | _ -> failwith "it is more than one instruction" in
  let machine =
    {label = description.name; listing = listing;
     target = make_target definition x86_register_names
                          (IS_VECTOR_LANE::REFL_CLAUSE::distinctness "x86_extension"::tl definitions);
     decode = decoder_rule (mk_comb(`x86_decoder`,cpu)) x86_rules;
     call_bytes = 8; return_rule = single (for_x86 X86_RETURN);
     call_rule = CONV_RULE (LAND_CONV ARITHMETIC_CONV) o single (for_x86 X86_CALL)} in
  let unfold = REWRITE_CONV([x86_saves; x86_restorable; x86_restores] @ extensions @ each_register_cleared) in
  {machine = machine; enterable_at_zero = MATCH_MP (for_x86 X86_ENTERABLE) (prove_small machine);
   prove_kernel = kernel_prover machine unfold (single o apply_rule (for_x86 X86_KERNEL))};;
