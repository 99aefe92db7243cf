(* HOL Light's core, linked natively, with a loader for compiled proof files.

     server run PLUGIN...   loads the plug-ins in order and exits
     server listen SOCKET   becomes a checkpoint

   A checkpoint is a process that waits on a Unix socket and forks for each request, so its own
   state never changes. It exits once its socket file is gone. A request is these lines:

     working directory
     log file, or "-" to answer with the output
     socket on which the fork becomes a checkpoint if all goes well, or "-"
     NAME=VALUE for the environment
     one plug-in per line, then an empty line

   The answer's last line is "@@ok" or "@@failed". *)

let load plugin =
  let failed message = Format.print_flush (); print_endline message; false in
  match Dynlink.loadfile plugin with
  | () -> Format.print_flush (); true
  | exception Dynlink.Error (Dynlink.Library's_module_initializers_failed e) ->
      failed (Printexc.to_string e)
  | exception Dynlink.Error e -> failed (Dynlink.error_message e)

let redirect_output fd = Unix.dup2 fd Unix.stdout; Unix.dup2 fd Unix.stderr

let redirect_output_to path =
  let fd = Unix.openfile path [O_WRONLY; O_CREAT; O_TRUNC] 0o600 in
  redirect_output fd;
  Unix.close fd

(* Binding comes before loading, so that a second client queues instead of repeating the work. *)
let bind path =
  let socket = Unix.socket ~cloexec:true PF_UNIX SOCK_STREAM 0 in
  Unix.bind socket (ADDR_UNIX path);
  Unix.listen socket 64;
  (path, socket, (Unix.stat path).st_ino)

let still_bound (path, _, inode) =
  try (Unix.stat path).st_ino = inode with Unix.Unix_error _ -> false

let rec plugin_lines request =
  match input_line request with "" -> [] | line -> line :: plugin_lines request

let rec listen ((_, socket, _) as address) =
  Sys.set_signal Sys.sigchld Signal_ignore;
  if not (still_bound address) then exit 0;
  (match Unix.select [socket] [] [] 5.0 with
   | [], _, _ | (exception Unix.Unix_error (EINTR, _, _)) -> ()
   | _ ->
       let client, _ = Unix.accept ~cloexec:true socket in
       if Unix.fork () = 0 then (Unix.close socket; serve client) else Unix.close client);
  listen address

and serve client =
  Sys.set_signal Sys.sigchld Signal_default;
  let request = Unix.in_channel_of_descr client in
  Unix.chdir (input_line request);
  (match input_line request with "-" -> redirect_output client | log -> redirect_output_to log);
  let address = match input_line request with "-" -> None | path -> Some (bind path) in
  Scanf.sscanf (input_line request) "%s@=%s" Unix.putenv;
  let ok = List.for_all load (plugin_lines request) in
  flush_all ();
  redirect_output_to "/dev/null";
  let verdict = if ok then "\n@@ok\n" else "\n@@failed\n" in
  (* The client may have left; the checkpoint is still worth having. *)
  Sys.set_signal Sys.sigpipe Signal_ignore;
  (try ignore (Unix.write_substring client verdict 0 (String.length verdict))
   with Unix.Unix_error _ -> ());
  Sys.set_signal Sys.sigpipe Signal_default;
  Unix.close client;
  match address with Some address when ok -> listen address | _ -> exit 0

let () =
  match List.tl (Array.to_list Sys.argv) with
  | "run" :: plugins -> exit (if List.for_all load plugins then 0 else 1)
  | ["listen"; path] -> ignore (Unix.setsid ()); listen (bind path)
  | _ -> prerr_endline "usage: server run PLUGIN... | server listen SOCKET"; exit 2
