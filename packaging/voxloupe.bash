# Bash completion for voxloupe. It reads the program's own help, so it knows every plugin.
# shellcheck shell=bash

# The commands and operations, or with "Operations" only those.
_voxloupe_names() {
    "$1" --help 2>/dev/null | sed -nE "/^${2:-Commands}:/,\$ s/^  ([a-z][a-z0-9-]*).*/\1/p"
}

# A line for each flag of a command or operation: the flag, and what stands for its value.
_voxloupe_flags() {
    "$1" help "$2" 2>/dev/null |
        sed -nE 's/^  (-o, )?(--[^ ]+( [^ ]+)?).*/\2/; T; s/^--\[no-\](.*)/--\1\n--no-\1/; p'
}

# Offers the lines of standard input that fit. Unlike compgen -W, it expands nothing in them.
_voxloupe_offer() {
    local line
    while read -r line; do
        [[ $line != "$1"* ]] || COMPREPLY+=("$line")
    done
}

_voxloupe() {
    local program=${1/#\~\//$HOME/} word=$2 flag=$3 command=${COMP_WORDS[1]} flags value index
    COMPREPLY=()
    # Bash splits --flag=value into three words.
    [[ $word != = ]] || word=
    [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}

    if [[ $word != -* && ($COMP_CWORD == 1 || ($COMP_CWORD == 2 && $command == help)) ]]; then
        _voxloupe_offer "$word" < <(_voxloupe_names "$program")
        return
    fi
    [[ $word == -* || $flag == --* ]] || return 0

    _voxloupe_names "$program" | grep -qxF -- "$command" || command=view
    flags=$(_voxloupe_flags "$program" "$command")
    # An operation that may run first lends its flags, but for the input that it is given.
    for value in $("$program" help "$command" 2>/dev/null | sed -nE 's/.*, ([a-z-]+) runs first.*/\1/p'); do
        flags+=$'\n'$(_voxloupe_flags "$program" "$value" | grep -v '^--from ')
    done
    # The viewer also takes the parameters of the operation that it runs, but not its files.
    for ((index = 1; index + 1 < COMP_CWORD; index++)); do
        [[ $command == view && ${COMP_WORDS[index]} == --run ]] || continue
        [[ ${COMP_WORDS[index + 1]} != = ]] || ((index++))
        flags+=$'\n'$(_voxloupe_flags "$program" "${COMP_WORDS[index + 1]}" |
            grep -v -e ' FILE$' -e '^--repeat ')
    done

    if [[ $word == -* ]]; then
        _voxloupe_offer "$word" < <(cut -d ' ' -f 1 <<<"$flags"$'\n--help' | sort -u)
        return
    fi
    value=$(awk -v flag="$flag" '$1 == flag { print $2; exit }' <<<"$flags")
    case $flag:$value in
    --backend:NAME) _voxloupe_offer "$word" < <(printf '%s\n' auto cpu cuda opencl) ;;
    --run:OPERATION) _voxloupe_offer "$word" < <(_voxloupe_names "$program" Operations) ;;
    --keep:FOLDER) _voxloupe_offer "$word" < <(compgen -d -- "$word") ;;
    *\|*) _voxloupe_offer "$word" <<<"${value//|/$'\n'}" ;;
    esac
}

# Where nothing is offered, Bash completes the names of files.
complete -o default -F _voxloupe voxloupe
