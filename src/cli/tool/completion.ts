import { command } from "../command.ts";
import { choice, required } from "../flags.ts";

const SCRIPTS = {
  bash: `_waymark() {
  local before=("\${COMP_WORDS[@]:1:COMP_CWORD-1}")
  [[ \${1##*/} == point ]] && before=(point "\${before[@]}")
  COMPREPLY=($(compgen -W "$(waymark _complete -- "\${before[@]}" "$2")" -- "$2"))
}
complete -o default -F _waymark waymark point`,
  zsh: `_waymark() {
  local -a typed=("\${(@)words[2,CURRENT]}")
  [[ \${words[1]:t} == point ]] && typed=(point "\${typed[@]}")
  compadd -- \${(f)"$(waymark _complete -- "\${typed[@]}")"} || _files
}
compdef _waymark waymark point`,
  fish: `complete -c waymark -a '(waymark _complete -- (commandline -opc)[2..] (commandline -ct))'
complete -c point -w 'waymark point'`,
};

export default command({
  args: "SHELL",
  details: "SHELL is bash, zsh or fish.",
  example: "source <(waymark completion bash)",
  run({ args, terminal }) {
    const shell = required(choice(["bash", "zsh", "fish"], "")).read(args);
    terminal.print(SCRIPTS[shell]);
  },
});
