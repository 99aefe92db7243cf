(* Proves that a listing of one block implements the operation in its title, as `refiner` does for
   each block of a kernel. Prints the verdict. *)

needs "backends.ml";;

(* A block that names a slot of the large frame runs in that frame. *)
let frame_for program =
  let small = layout_constant "FRAME_WORDS" in
  let indices = mapfilter (fun v -> assoc (name_of v) slot_indices) (frees program) in
  if exists (fun index -> index >= small) indices then layout_constant "LARGE_FRAME_WORDS" else small;;

let judge title description =
  let program = parse_term(hd(String.split_on_char ';' title)) and label = description.name in
  let machine = (provers_for description (frame_for program)).machine in
  let [_,[block]] = machine.listing.routines in
  let operation = vsubst (for_radix description) (named program) in
  (* Outside the obligation: a mutant that the model cannot decode would show nothing. *)
  let instructions = map (instruction machine) block.lines in
  let verdict =
    try obligation ("`" ^ block.title ^ "`") (fun () ->
          if hyp(prove_operations machine.target `F` operation block instructions) = [] then "proved"
          else "a hypothesis is left")
    with Obligation text -> "obligation failed: " ^ text
       | Out_of_time -> "ran out of time" in
  print_endline("@@" ^ label ^ " " ^ verdict);;
