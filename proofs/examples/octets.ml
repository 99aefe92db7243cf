(* The numeral for a string of bytes, written in hexadecimal as the RFCs write it. *)

let octets hex =
  let byte i = num(int_of_string("0x" ^ String.sub hex (2 * i) 2)) in
  mk_numeral(itlist (fun i rest -> byte i +/ num 256 */ rest)
             (0--(String.length hex / 2 - 1)) num_0);;
