(* The x86-64 model, for cosimulation: the decoder and rules with which the theorems are proved. *)

needs "machine/x86.ml";;
needs "cosim/run.ml";;

let model = `x86_decoder`,x86_rules,16--19;;
