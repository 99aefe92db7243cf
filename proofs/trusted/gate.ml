(* Takes theorems from the proofs, and checks them against the statements. TRUSTED.

   This file and all that it needs load before any other of ours, which so cannot change how they
   read. The checks run last, from a file that `cargo xtask prove` writes, that opens only these, and
   whose output alone counts. They use no quotation, which would be parsed only then. *)

needs "trusted/isa/x86_calling.ml";;
needs "trusted/isa/arm_calling.ml";;
needs "trusted/statements.ml";;
needs "trusted/joins.ml";;

exception Obligation of string;;
Printexc.register_printer (function Obligation text -> Some("obligation failed: " ^ text) | _ -> None);;

let refuse name cause = raise(Obligation("the gate, " ^ name ^ ": " ^ cause));;

let submitted = ref ([]:thm list);;
let submit th = submitted := th::!submitted;;

(* The only axioms are HOL Light's own: infinity, choice and extensionality. *)
let require name statement =
  let own = map concl [INFINITY_AX; SELECT_AX; ETA_AX] in
  do_list (fun th -> if not(mem (concl th) own) then refuse name ("an extra axiom: " ^ string_of_thm th))
          (axioms());
  match filter (aconv statement o concl) !submitted with
    [] -> refuse name "no theorem has the expected statement"
  | theorems -> if forall (fun th -> hyp th <> []) theorems then refuse name "the theorem has a hypothesis";;

let check_joins() =
  do_list (fun (name,statement) -> require name statement; print_endline("@@joined " ^ name)) joining_statements;;

(* With the extensions that the library asks of the CPU before it runs the back end. *)
type instruction_set = X86_64_with of string list | Arm64_with of string list;;

let constant name = mk_const(name,[]);;
let constant_name = String.map (function '-' -> '_' | c -> c);;
let int_term n = mk_intconst(num n);;

(* How an instruction set makes a back end, and its calling convention. *)
let model_of = function
    X86_64_with extensions ->
      let cpu = mk_list(map constant extensions,mk_type("x86_extension",[])) in
      mk_comb(constant "x86_backend",cpu),mk_comb(constant "system_v",cpu)
  | Arm64_with extensions ->
      let cpu = mk_list(map constant extensions,mk_type("arm_extension",[])) in
      mk_comb(constant "arm_backend",cpu),constant "aapcs64";;

(* A kernel may write all of the library's frame but its last two words. *)
let backend_term instruction_set code frame_words =
  let sizes = map int_term [layout_constant "TABLE_WORDS"; frame_words - 2] in
  list_mk_comb(fst(model_of instruction_set),code::constant "table"::sizes);;

let backend_name label frame_words =
  constant_name label ^ if frame_words = layout_constant "FRAME_WORDS" then "" else "_large";;

(* What the kernel of HOL Light recorded, not what a proof says that it defined. *)
let defined_as name = rand(concl(find (fun th -> lhand(concl th) = constant name) (definitions())));;

let report_numbers what numerals =
  print_endline(String.concat " " (("@@" ^ what)::map (string_of_num_hex o dest_numeral) numerals));;

(* The library puts so many items in the lanes of a batch. Each kernel comes with the offset at which the
   library enters it, and the words of the frame that it gives it. The caller compares the code, the table
   and each kernel's secrecy with the library's. *)
let check_backend label instruction_set lanes kernels =
  let name = constant_name label in
  let Comb(Const("all_bytes",_),lines) = defined_as(name ^ "_code") in
  report_numbers "code" (flat(map dest_list (dest_list lines)));
  report_numbers "table" (dest_list(defined_as "table_elements"));
  do_list (fun (kernel,offset,frame_words) ->
      let backend = backend_name label frame_words in
      if defined_as backend <> backend_term instruction_set (constant(name ^ "_code")) frame_words
      then refuse label "the back end is not made of its instruction set, its code, the table and their sizes";
      let target = mk_pair(constant backend,snd(model_of instruction_set)) in
      let statement,parameters = strip_comb(lhand(concl(SPEC_ALL(assoc kernel kernel_statements)))) in
      let for_batch = match parameters with
          [Var("lanes",_); _; _] -> [mk_small_numeral lanes]
        | [Var("wide",_); _; _] -> [constant(assoc lanes [4,"Radix25"; 8,"Wide51"])]
        | _ -> [] in
      let correct = list_mk_comb(statement,for_batch @ [target; int_term offset]) in
      let unfolded = PURE_REWRITE_CONV(assoc kernel kernel_statements::shorthands) correct in
      let _,[_; _; secret; requires; _] = strip_comb(rand(concl unfolded)) in
      let theorem suffix = String.uppercase_ascii(name ^ "_" ^ kernel ^ suffix) in
      require (theorem "_CORRECT") correct;
      require (theorem "_ENTERABLE") (list_mk_comb(constant "enterable",[target; int_term offset; requires]));
      print_endline("@@proved " ^ kernel ^ if secret = constant "T" then " secret" else " public"))
    kernels;;
