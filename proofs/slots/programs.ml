(* Defines each routine NAME of kernelgen as the constant NAME_program, which takes a radix if it uses
   vectors. These definitions are not trusted: each back end's bytes are proved to implement them. *)

needs "slots/hashing_lanes.ml";;
needs "slots/table.ml";;

let routine_name routine = Filename.chop_suffix (name_of(fst(strip_comb routine))) "_program";;

let program_definitions =
  rev(rev_itlist (fun lines earlier ->
        let th = SPEC_ALL(new_definition(named(parse_term(String.concat " " lines)))) in
        (routine_name(lhand(concl th)),th)::earlier)
      routine_texts []);;

let routine_named name = lhand(concl(assoc name program_definitions));;

let is_routine p = Filename.check_suffix (name_of(fst(strip_comb p))) "_program";;

let definition_of routine =
  let th = assoc (routine_name routine) program_definitions in
  if is_const routine then th else INST [rand routine,rand(lhand(concl th))] th;;
