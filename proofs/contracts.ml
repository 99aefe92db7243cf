(* Joins the two halves: each slot program fulfils its kernel's statement, and so does any back end
   that implements the program. `cargo xtask prove` loads this once, and then calls `prove_backend` in
   a fork for each back end. *)

needs "ed25519/kernels.ml";;
needs "scalarmul/kernels.ml";;
needs "lanes/decoding.ml";;
needs "lanes/ladder.ml";;
needs "lanes/ladder_across.ml";;
needs "lanes/steps.ml";;
needs "backends.ml";;

let unfold_statement name =
  CONV_RULE (RAND_CONV(PURE_REWRITE_CONV shorthands THENC
                       DEPTH_CONV(BETA_CONV ORELSEC NUM_ADD_CONV ORELSEC NUM_SUB_CONV)))
            (SPEC_ALL(assoc name kernel_statements));;

let VALUE_IS_NUMBER = prove
 (`&(num_of_int(value m a n)) = value m a n`,SIMP_TAC[INT_OF_NUM_OF_INT; VALUE_BOUND]);;

(* The theorem about a program, with each of its numbers taken from the frame m. *)
let at_frame theorem =
  let th = SPEC_ALL theorem in
  let given fact = match fact with
      Comb(Comb(Const("=",_),read),Comb(Const("int_of_num",_),x)) when is_var x -> mk_comb(`num_of_int`,read),x
    | _ -> failwith "given" in
  let numbers = mapfilter given (conjuncts(lhand(concl th))) in
  INST ((`mix [0,16] first m`,`m:num->int`)::numbers) th;;

let prove_fulfils (name,theorem) =
  let statement = INST [`lane_count wide`,`lanes:num`] (unfold_statement name) in
  let _,[_; _; secret; requires; ensures] = strip_comb(rand(concl statement)) in
  let th = at_frame theorem in
  let program,_,_ = dest_wp(rand(concl th)) in
  let unchanged =
    REPEAT STRIP_TAC THEN REWRITE_TAC[VALUE_1; mix; inside] THEN
    REPEAT(COND_CASES_TAC THEN REWRITE_TAC[] THEN TRY(MATCH_MP_TAC(TAUT `F ==> p`) THEN
      POP_ASSUM_LIST(MAP_EVERY MP_TAC o filter (free_in `i:num` o concl)) THEN ARITH_TAC)) in
  name,(secret,prove
   (list_mk_comb(`fulfils`,[program; requires; ensures]),
    REWRITE_TAC[fulfils; number_at; ALL] THEN CONV_TAC(DEPTH_CONV NUM_MULT_CONV) THEN REPEAT STRIP_TAC THEN
    MATCH_MP_TAC(GEN_ALL(MATCH_MP WP_USE (footprint program))) THEN
    EXISTS_TAC(lhand(rand(concl th))) THEN CONJ_TAC THENL
     [MATCH_MP_TAC th THEN CONV_TAC READS_CONV THEN ASM_REWRITE_TAC[VALUE_IS_NUMBER];
      GEN_TAC THEN CONV_TAC CONDITION_CONV THEN SIMP_TAC[CONJUNCT1 value] THEN DISCH_THEN(K ALL_TAC) THEN
      unchanged]));;

let fulfilled = map prove_fulfils (ed25519_kernels @
 ["x25519",X25519_KERNEL; "x25519_base",X25519_BASE_KERNEL; "ed25519_base",ED25519_BASE_KERNEL;
  "scalar_reduce",SCALAR_REDUCE_KERNEL; "scalar_muladd",SCALAR_MULADD_KERNEL; "invert",INVERT_KERNEL;
  "decode_vartime",DECODE_VARTIME_KERNEL; "verify_vartime",VERIFY_VARTIME_KERNEL;
  "add_vartime",ADD_VARTIME_KERNEL; "add_affine_vartime",ADD_AFFINE_VARTIME_KERNEL;
  "double_vartime",DOUBLE_VARTIME_KERNEL; "make_entry_vartime",MAKE_ENTRY_VARTIME_KERNEL;
  "multiply_vartime",MULTIPLY_VARTIME_KERNEL;
  "x25519_base_lanes",X25519_BASE_LANES_KERNEL; "ed25519_base_lanes",ED25519_BASE_LANES_KERNEL;
  "x25519_across",X25519_ACROSS_KERNEL; "verify_across_vartime",VERIFY_ACROSS_VARTIME_KERNEL;
  "x25519_batch",X25519_BATCH_KERNEL; "x25519_base_batch",X25519_BASE_BATCH_KERNEL;
  "ed25519_base_batch",ED25519_BASE_BATCH_KERNEL; "decode_batch_vartime",DECODE_BATCH_VARTIME_KERNEL;
  "add_lanes_vartime",ADD_LANES_VARTIME_KERNEL; "double_lanes_vartime",DOUBLE_LANES_VARTIME_KERNEL;
  "merge_lanes_vartime",MERGE_LANES_VARTIME_KERNEL; "extend_lanes_vartime",EXTEND_LANES_VARTIME_KERNEL]);;

(* |- NAME_correct (backend,convention) entry. *)
let prove_correct prover name =
  let secret,program = assoc name fulfilled in
  let th = prover.prove_kernel name secret program in
  CONV_RULE (REWR_CONV(SYM(unfold_statement name)) THENC PURE_REWRITE_CONV[lane_count]) th;;

let ENTERABLE_AT_ZERO = prove
 (`(!entry. ?l s. arrives k entry l s /\ on_entry abi s /\ frame_in k l (memory_of s) = (\i. &0))
   ==> requires(\i. &0) ==> enterable (k,abi) entry requires`,
  REWRITE_TAC[enterable] THEN MESON_TAC[]);;

let VALUE_OF_ZEROS = prove
 (`!n a. value (\i. &0) a n = &0`,
  INDUCT_TAC THEN ASM_REWRITE_TAC[value; INT_REM_ZERO] THEN INT_ARITH_TAC);;

let ZEROS_ARE_LOOSE = prove
 (`!wide. loose wide (&0)`,
  MATCH_MP_TAC radix_INDUCT THEN REWRITE_TAC[loose; limbs_within; WORD_OF_ZERO] THEN
  SIMP_TAC[INT_LE_ADD; INT_LE_MUL; INT_POW_LE; INT_POS]);;

(* |- enterable (backend,convention) entry requires, for the theorem that prove_correct gave. *)
let prove_enterable prover name correct =
  let as_in_gate = PURE_REWRITE_RULE(assoc name kernel_statements::shorthands) correct in
  let _,[_; entry; _; requires; _] = strip_comb(concl as_in_gate) in
  let th = INST [entry,`entry:int`; requires,`requires:(num->int)->bool`]
                (MATCH_MP ENTERABLE_AT_ZERO prover.enterable_at_zero) in
  MP th (prove(lhand(concl th),
    REWRITE_TAC[number_at; VALUE_OF_ZEROS; number_in; WORD_OF_ZERO; ZEROS_ARE_LOOSE; INT_MUL_RZERO; INT_ADD_RID] THEN
    REWRITE_TAC[NUM_OF_INT_OF_NUM; l25519; p25519] THEN CONV_TAC(NUM_REDUCE_CONV THENC INT_REDUCE_CONV) THEN REWRITE_TAC[]));;

(* Hands the gate both theorems for each of these kernels of a back end. Each comes with the size of its frame. *)
let prove_backend description kernels =
  let provers = provers_for description in
  do_list (fun (name,frame_words) ->
      let prover = provers frame_words in
      let correct = prove_correct prover name in
      submit correct;
      submit(prove_enterable prover name correct))
    kernels;;
