(* Symbolic execution of a block of instructions, at a cost for each that does not grow with the block.

   A value gets a name when an instruction first reads it. Flags that nothing reads so cost almost
   nothing. *)

needs "machine/programs.ml";;
needs "tactics/intervals.ml";;
needs "tactics/names.ml";;
needs "tactics/search_trees.ml";;

(* |- evaluate R e = x. `read` gives |- R r = x for a register's number. *)
let EXPRESSION_RULE =
  let registers_in = memoize_term (fun e ->
    setify(map (dest_small_numeral o rand) (find_terms (fun tm -> is_comb tm && rator tm = `Reg`) e))) in
  let operand = memoize (fun i -> mk_var("operand" ^ string_of_int i,`:int`)) in
  (* Registers that hold the same value share an operand, since these idioms ignore what it is. *)
  let rule = memoize_term (fun e -> memoize (fun operands ->
    let holds r i = mk_eq(mk_comb(`R:num->int`,mk_small_numeral r),operand i) in
    let reads = map2 holds (registers_in e) operands in
    itlist DISCH reads
      (PURE_REWRITE_CONV([evaluate; BIT_XOR_SELF; INT_SUB_REFL] @ map ASSUME reads) (mk_comb(`evaluate R`,e))))) in
  fun read registers e ->
    let reads = map read (registers_in e) in
    let values = map (rand o concl) reads in
    let operands = map (C index values) values in
    rev_itlist (C MP) reads (INST ((registers,`R:num->int`)::zip values (map operand operands)) (rule e operands));;

let [AFTER_SET; AFTER_LOAD; AFTER_STORE; AFTER_CHECK] = (CONJUNCTS o prove)
 (`(~pinned k r ==> evaluate R e = x ==> update r x R = R'
    ==> (after k (CONS (Set r e) rest) Q R m <=> after k rest Q R' m)) /\
   (~pinned k r ==> b = frame_reg k \/ b = table_reg k
    ==> (if b = frame_reg k then frame_words k + &2,m else table_words k,table_of k) = (words,source)
    ==> evaluate R e = offset ==> word_offset words offset ==> word_index offset = i
    ==> value source i 1 = x ==> update r x R = R'
    ==> (after k (CONS (Load r b e) rest) Q R m <=> after k rest Q R' m)) /\
   (b = frame_reg k ==> frame_words k = words
    ==> evaluate R e = offset ==> word_offset words offset ==> word_index offset = i
    ==> evaluate R v = x ==> update i (x rem &2 pow 64) m = m'
    ==> (after k (CONS (Store b e v) rest) Q R m <=> after k rest Q R m')) /\
   (evaluate R e = x ==> x = &0
    ==> (after k (CONS (FaultUnlessZero e) rest) Q R m <=> after k rest Q R m))`,
  SIMP_TAC[after; safe; loaded; next_regs; next_frame] THEN COND_CASES_TAC THEN ASM_SIMP_TAC[PAIR_EQ]);;

(* The base is the frame's address, or the table's, plus `start`. *)
let AFTER_LOAD_INSIDE = prove
 (`~pinned k r ==> ~(b = frame_reg k) /\ ~(b = table_reg k) /\ NULL(sources e)
   ==> (if b < frame_reg k then frame_reg k,frame_words k + &2,m else table_reg k,table_words k,table_of k) =
       (t,words,source)
   ==> R t = pointer ==> R b = (pointer + start) rem &2 pow 64 ==> evaluate R e = further
   ==> (start + further) rem &2 pow 64 = offset ==> word_offset words offset ==> word_index offset = i
   ==> value source i 1 = x ==> update r x R = R'
   ==> (after k (CONS (Load r b e) rest) Q R m <=> after k rest Q R' m)`,
  REPEAT STRIP_TAC THEN SUBGOAL_THEN `beyond t R b e = offset` MP_TAC THENL
   [ASM_REWRITE_TAC[beyond] THEN EXPAND_TAC "offset" THEN CONV_TAC INT_REM_DOWN_CONV THEN
    AP_THM_TAC THEN AP_TERM_TAC THEN INT_ARITH_TAC;
    ASM_REWRITE_TAC[after; safe; loaded; next_regs; next_frame] THEN
    FIRST_X_ASSUM(MP_TAC o check (is_cond o lhand o concl)) THEN COND_CASES_TAC THEN ASM_SIMP_TAC[PAIR_EQ]]);;

let AFTER_LOAD_MESSAGE,AFTER_LOAD_BYTE =
  let rule statement width x = prove
   (vsubst [statement,`statement:statement`; width,`width:num`; x,`x:int`]
     `~pinned k r ==> ~(b = frame_reg k) /\ ~(b = table_reg k) /\ ~NULL(sources e)
      ==> past_frame k 0 = i0 ==> past_frame k 1 = i1 ==> past_frame k 2 = i2
      ==> R b = base ==> value m i0 1 = base ==> value m i1 1 = size ==> m i2 = message ==> evaluate R e = offset
      ==> &0 <= offset /\ offset + &width <= size ==> update r x R = R'
      ==> (after k (CONS statement rest) Q R m <=> after k rest Q R' m)`,
    SIMP_TAC[after; safe; in_message; loaded; next_regs; next_frame; message_word]) in
  rule `Load r b e` `8` `value (from_byte message) (num_of_int offset) 1`,
  rule `LoadByte r b e` `1` `value (from_byte message) (num_of_int offset) 1 rem &256`;;

(* Discharges an antecedent `left = variable` by a theorem about that left side. *)
let settle fact th = MP (INST [rand(concl fact),rand(lhand(concl th))] th) fact;;

let [AFTER_FIRST; AFTER_NEXT; AFTER_LAST] = (CONJUNCTS o prove)
 (`(after_block k block Q R m <=> after k [] (after_block k block Q) R m) /\
   (after k [] (after_block k (CONS first block) Q) R m <=> after k first (after_block k block Q) R m) /\
   (after k [] (after_block k [] Q) R m <=> Q R m)`,
  REWRITE_TAC[after; after_block]);;

(* What the tactics need to know of a back end. `facts` evaluates statements about it. *)
type target = {backend:term; register_names:(string * int) list; facts:term->thm};;

(* `rules` evaluate what the back end's definition is made of. *)
let make_target definition register_names rules =
  let backend = lhand(concl definition) in
  let field accessor = 
    EVALUATION_CONV (definition::rules @ backend_fields) (mk_comb(rator(lhand(concl(SPEC_ALL accessor))),backend)) in
  let facts = EVALUATION_CONV
   (map field backend_fields @ rules @
    [pinned; past_frame; word_offset; word_index; NUM_OF_INT_OF_NUM; APPEND; MEM; NULL; ALL;
     demand_all; demand_before; demand; demand_address; sources; without; joined; fixed_index; evaluate;
     public_within; counters; nothing_public]) in
  {backend = backend; register_names = register_names; facts = memoize_term facts};;

type state = {registers:term; frame:term};;

(* The outcome is |- after_block k block Q R m <=> Q R' m', assuming the definitions and the
   conditions: that computed offsets are in their regions, and that nothing faults. `states` has the one
   after each instruction, and `stores` an equation `update i x frame = frame'` for each store. *)
type execution =
  {outcome:thm; conditions:term list; states:state list; stores:thm list;
   name:term->thm; definitions:unit->term list; register:int->term->thm};;

(* `taken` are equations for the registers whose values are known at the start. *)
let execute_block target taken block postcondition =
  let name,definitions = new_names() and conditions = ref [] and stores = ref [] in
  let k = target.backend and result th = rand(concl th) in
  let register r registers =
    let th = read_register r registers in
    match result th with
      Comb(Var _,_) as untouched -> TRANS th (TRY_CONV (fun _ -> find ((=) untouched o lhand o concl) taken) untouched)
    | _ -> th in
  let holds complaint tm = try EQT_ELIM(target.facts tm) with Failure _ -> failwith complaint in
  let premise complaint th = MP th (holds complaint (lhand(concl th))) in
  let assumed tm = conditions := insert tm !conditions; ASSUME tm in
  let step statement rest q {registers = registers; frame = m} =
    let rule th instances = INST ([k,`k:backend`; q,`Q:(num->int)->(num->int)->bool`; registers,`R:num->int`;
                                   m,`m:num->int`; rest,`rest:statement list`] @ instances) th in
    let evaluated = EXPRESSION_RULE (fun r -> let th = register r registers in TRANS th (name(result th))) registers in
    let unpinned = premise "it changes a register that it must keep" in
    let place_at words offset =
      let fits = list_mk_comb(`word_offset`,[words; offset]) and index = mk_comb(`word_index`,offset) in
      if frees fits = [] then [holds "an access is out of bounds" fits; target.facts index]
      else [assumed fits; REWR_CONV word_index index] in
    let located words e =
      let offset = evaluated e in
      let ths = place_at words (result offset) in
      result(last ths),offset::ths,
      [e,`e:expression`; words,`words:int`; result offset,`offset:int`; result(last ths),`i:num`] in
    let word_at i source =
      if is_numeral i then read_word (dest_small_numeral i) source
      else if is_comb source then failwith "it loads from a computed address after a store"
      else REFL(list_mk_comb(`value`,[source; i; `1`])) in
    let inside r b e =
      let region = INST [m,`m:num->int`] (target.facts(vsubst [k,`k:backend`; b,`b:num`]
        `if b < frame_reg k then frame_reg k,frame_words k + &2,m else table_reg k,table_words k,table_of k`)) in
      let [t; words; source] = striplist dest_pair (result region) in
      let pointer = register (dest_small_numeral t) registers and base = register (dest_small_numeral b) registers in
      let start = match result base with
          Comb(Comb(Const("rem",_),Comb(Comb(Const("int_add",_),first),start)),_) when first = result pointer -> start
        | _ -> failwith "a load is outside the frame, the table and the message" in
      let th = rule AFTER_LOAD_INSIDE [r,`r:num`; b,`b:num`; e,`e:expression`; start,`start:int`; t,`t:num`;
                                       words,`words:int`; source,`source:num->int`] in
      let th = settle (evaluated e) (MP (settle pointer (MP (premise "" (unpinned th)) region)) base) in
      let offset = lhand(lhand(concl th)) in
      let [fits; index] = place_at words offset in
      let th = rev_itlist settle [index; word_at (result index) source] (MP (settle (REFL offset) th) fits) in
      settle (write (dest_small_numeral r) (lhand(lhand(lhand(concl th)))) registers) th in
    let is_pointer b = exists (fun field -> b = result(target.facts(mk_comb(field,k)))) [`frame_reg`; `table_reg`] in
    let from_message lemma r b e =
      let th = premise "a byte is loaded from outside the message"
                       (unpinned(rule lemma [r,`r:num`; b,`b:num`; e,`e:expression`])) in
      let places = map (fun j -> target.facts(list_mk_comb(`past_frame`,[k; mk_small_numeral j]))) (0--2) in
      let [address; size; message] = map (dest_small_numeral o result) places in
      let base = register (dest_small_numeral b) registers and address = read_word address m in
      if result base <> result address then failwith "a load is outside the frame, the table and the message";
      let th = MP (rev_itlist settle (places @ [base]) th) address in
      let th = rev_itlist settle [read_word size m; read_register message m; evaluated e] th in
      let th = MP th (assumed(lhand(concl th))) in
      settle (write (dest_small_numeral r) (lhand(lhand(lhand(concl th)))) registers) th in
    match strip_comb statement with
      Const("Set",_),[r;e] ->
        let x = evaluated e in let next = write (dest_small_numeral r) (result x) registers in
        rev_itlist (C MP) [x; next]
          (unpinned(rule AFTER_SET [r,`r:num`; e,`e:expression`; result x,`x:int`; result next,`R':num->int`]))
    | Const("LoadByte",_),[r;b;e] -> from_message AFTER_LOAD_BYTE r b e
    | Const("Load",_),[r;b;e] when not(is_pointer b) ->
        if result(target.facts(mk_comb(`sources`,e))) = `[]:num list` then inside r b e
        else from_message AFTER_LOAD_MESSAGE r b e
    | Const("Load",_),[r;b;e] ->
        let region = INST [m,`m:num->int`] (target.facts(vsubst [k,`k:backend`; b,`b:num`]
          `if b = frame_reg k then frame_words k + &2,m else table_words k,table_of k`)) in
        let words,source = dest_pair(result region) in
        let i,place,instances = located words e in
        let x = word_at i source in
        let next = write (dest_small_numeral r) (result x) registers in
        let th = rule AFTER_LOAD ([r,`r:num`; b,`b:num`; source,`source:num->int`; result x,`x:int`;
                                   result next,`R':num->int`] @ instances) in
        rev_itlist (C MP) (region::place @ [x; next]) (premise "" (unpinned th))
    | Const("Store",_),[b;e;v] ->
        let in_frame = holds "a store is outside the frame" (mk_eq(b,mk_comb(`frame_reg`,k))) in
        let words = target.facts(mk_comb(`frame_words`,k)) in
        let i,place,instances = located (result words) e in
        if not(is_numeral i) then failwith "it stores to a computed address";
        let x = evaluated v in
        let next = write (dest_small_numeral i) (mk_binop `(rem)` (result x) `&2 pow 64`) m in
        stores := next::!stores;
        rev_itlist (C MP) (in_frame::words::place @ [x; next])
          (rule AFTER_STORE ([b,`b:num`; v,`v:expression`; result x,`x:int`; result next,`m':num->int`] @ instances))
    | Const("FaultUnlessZero",_),[e] ->
        let x = evaluated e in
        rev_itlist (C MP) [x; assumed(mk_eq(result x,`&0`))] (rule AFTER_CHECK [e,`e:expression`; result x,`x:int`])
    | _ -> failwith "it branches in the middle of an operation" in
  let rec run steps states =
    let _,[_; statements; q; registers; m] = strip_comb(result(hd steps)) in
    let state = {registers = registers; frame = m} in
    if is_cons statements then run (step (lhand statements) (rand statements) q state::steps) states else
    let instance = [k,`k:backend`; rand q,`Q:(num->int)->(num->int)->bool`; registers,`R:num->int`; m,`m:num->int`] in
    if not(is_cons(lhand q)) then in_halves TRANS (rev(INST instance AFTER_LAST::steps)),tl(rev(state::states)) else
    let first,later = dest_cons(lhand q) in
    run (INST ([first,`first:statement list`; later,`block:(statement list)list`] @ instance) AFTER_NEXT::steps)
        (state::states) in
  let outcome,states = run [INST [k,`k:backend`; block,`block:(statement list)list`;
                                  postcondition,`Q:(num->int)->(num->int)->bool`] AFTER_FIRST] [] in
  {outcome = outcome; conditions = !conditions; states = states; stores = rev !stores;
   name = name; definitions = definitions; register = register};;

(* Replaces each register and word of a state with what it holds. *)
let READ_STATE_CONV execution state =
  let rec conv tm = match tm with
      Comb(registers,r) when registers == state.registers -> execution.register (dest_small_numeral r) registers
    | Comb(Comb(Comb(Const("value",_),frame),i),_) when frame == state.frame && is_numeral i ->
        read_word (dest_small_numeral i) frame
    | Comb(f,x) when not(is_literal tm) -> MK_COMB(conv f,conv x)
    | _ -> REFL tm in
  conv;;
