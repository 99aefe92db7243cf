(* Proves a whole kernel: its prologue, its program and its epilogue. *)

needs "machine/entry.ml";;
needs "machine/witness.ml";;
needs "tactics/refinement.ml";;

let ETA_EXPANDED_CONV contract =
  SYM((ABS_CONV ETA_CONV THENC ETA_CONV)
      (vsubst [contract,`P:(num->int)->(num->int)->bool`] `\(R':num->int) (m':num->int). P R' m':bool`));;

(* A back end, its calling convention, and how to prove one of its kernels: from the kernel's name,
   whether it takes secrets, and a `fulfils` theorem for its program. *)
type proved_backend =
  {backend_name:string; definition:thm; source:listing; convention:term; enterable_at_zero:thm;
   prove_kernel:string->term->thm->thm};;

let prove_small machine =
  let k = machine.target.backend in
  let fields = map (fun f -> machine.target.facts(mk_comb(f,k))) [`code_of`; `table_words`; `frame_words`] in
  EQT_ELIM((REWRITE_CONV(small_backend::machine.listing.code_length::fields) THENC INT_REDUCE_CONV)
           (mk_comb(`small_backend`,k)));;

(* `saves` and `restores` define the contracts of the prologue and the epilogue. `finish` takes the
   run around the program and the instructions of the return, and gives a rule that needs those two
   contracts and then the program's. *)
let kernel_prover machine (saves,restores) finish =
  let k = machine.target.backend and refine = refiner machine and instruction = instruction machine in
  let meet contract th =
    let variables,goal = strip_forall(lhand(concl th)) in
    let _,[_; block; postcondition; _; _] = strip_comb goal in
    let unfolded = (ETA_EXPANDED_CONV THENC ONCE_DEPTH_CONV(REWR_CONV contract)) postcondition in
    let proved = PROVE_HYP TRUTH (prove_block machine.target block `T` (rand(concl unfolded))) in
    MP th (GENL variables (CONV_RULE (RATOR_CONV(LAND_CONV(K(SYM unfolded)))) proved)) in
  fun name secret fulfilled ->
    let program = hd(snd(strip_comb(concl fulfilled))) in
    let prologue::blocks = assoc (name ^ "_kernel") machine.listing.routines in
    let body,epilogue::return::_ = refine secret program blocks in
    let part what = obligation (machine.label ^ ", the " ^ what ^ " of " ^ name) in
    let stretch block public rule =
      let th = prove_stretch k secret (map instruction block.lines) (rand(concl public)) in
      by_secrecy(apply_rule rule (CONV_RULE (RAND_CONV(K(SYM public))) th)) in
    let th = part "prologue" (fun () ->
      by_arithmetic(apply_rule (stretch prologue counters AROUND_PROGRAM) body)) in
    let th = part "epilogue" (fun () -> stretch epilogue nothing_public th) in
    let th = part "return" (fun () -> finish th (map instruction return.lines)) in
    let th = part "saving of registers" (fun () -> meet saves th) in
    let th = part "restoring and clearing of registers" (fun () -> meet restores th) in
    apply_rule th fulfilled;;
