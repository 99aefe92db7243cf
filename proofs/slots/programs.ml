(* Defines each routine NAME of kernelgen as the constant NAME_program. These definitions are not
   trusted: the bytes of each back end are proved to implement them. *)

needs "slots/across.ml";;
needs "slots/table.ml";;

let _::slot_lines::routine_texts =
  itlist (fun line (first::rest) -> if line = "" then []::first::rest else (line::first)::rest)
         (strings_of_file "proofs/generated/programs.txt") [[]];;

let slot_indices =
  map (fun line -> let [name;index] = String.split_on_char ' ' line in name,int_of_string index)
      slot_lines;;

(* Replaces the names of slots, as in kernelgen's frame.rs, with their numerals. *)
let named =
  let numerals = map (fun (name,i) -> mk_small_numeral i,mk_var(name,`:num`)) slot_indices in
  fun tm -> rand(concl(DEPTH_CONV NUM_ADD_CONV (vsubst numerals tm)));;

let program_definitions =
  rev(rev_itlist (fun lines earlier ->
        let th = new_definition(named(parse_term(String.concat " " lines))) in
        (name_of(lhand(concl th)),th)::earlier)
      routine_texts []);;

let definition_of routine = assoc (name_of routine) program_definitions;;
