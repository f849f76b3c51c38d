# Reads the registrations of steps, and decides which cannot be compiled here.
#
#   have       the backends and optional packages that this build has
#   arch       the compute capability that it targets, or "emulated"
#   print_as   "names" lists those files; "source" writes an Absent for each, with the reason from
#              the environment's WHY_NO_<backend or package>, and fails on what it cannot read.
#              For a step that nvcc compiles it writes a Restated

# A file without its comments. Each string becomes "N", and is kept as strings[N].
function code_of(file,    line, code, token, in_comment) {
  while ((getline line < file) > 0) {
    while (line != "") {
      if (in_comment) {
        if (!match(line, /\*\//)) break
        in_comment = 0
      } else {
        if (!match(line, /\/\/|\/\*|'\\?"'|"([^"\\]|\\.)*"/)) break
        token = substr(line, RSTART, RLENGTH)
        code = code substr(line, 1, RSTART - 1)
        if (token == "//") RLENGTH = length(line)
        if (token == "/*") in_comment = 1
        if (token ~ /^"/) {
          strings[++string_count] = token
          code = code "\"" string_count "\""
        }
      }
      line = substr(line, RSTART + RLENGTH)
    }
    if (!in_comment) code = code line " "
  }
  close(file)
  return code
}

function with_strings(code,    pieces, count, i, text) {
  count = split(code, pieces, "\"")
  for (i = 1; i <= count; ++i) text = text (i % 2 ? pieces[i] : strings[pieces[i]])
  return text
}

function is_literal(name, value) {
  if (name ~ /_capability$/) return value ~ /^(0|[1-9][0-9]*)$/
  if (name == "gpu_only") return value ~ /^(true|false)$/
  if (name == "package") return with_strings(value) ~ /^"[a-z0-9_]*"$/
  return value ~ /^(("[0-9]+")+|true|false|Role::[a-z]+|([0-9][0-9']*L*|<<|[*+()])+)$/
}

# Sets `about` to the first part of the file's registration, and fills `field`. Returns what is wrong.
function read_registration(file,    code, items, count, i, name) {
  split("", field)
  code = code_of(file)
  gsub(/[ \t\r]+/, "", code)
  if (!match(code, /\{\.idea=[^}]*\}/)) return "it has none that starts with {.idea = \"...\""
  about = substr(code, RSTART, RLENGTH)
  if (substr(code, RSTART + RLENGTH) ~ /\{\.idea=/) return "it has more than one"

  count = split(substr(about, 2, length(about) - 2), items, ",")
  for (i = 1; i <= count; ++i) {
    if (items[i] == "") continue
    name = substr(items[i], 2, index(items[i], "=") - 2)
    field[name] = substr(items[i], length(name) + 3)
    if (!is_literal(name, field[name])) {
      return with_strings(items[i]) " is not of the form .name = literal, as in .min_capability = 80"
    }
  }
  return ""
}

function lacks(name) { return index(" " have " ", " " name " ") == 0 }

function why_no(name,    why) {
  why = ENVIRON["WHY_NO_" name]
  return why == "" ? "built without " name : why
}

function reason(file,    folders, backend, package, least, most) {
  backend = split(file, folders, "/")
  backend = folders[backend - 1]
  package = with_strings(field["package"])
  gsub(/"/, "", package)
  least = field["min_capability"] + 0
  most = field["max_capability"] + 0
  if (backend ~ /mpi|cuda/ && lacks(backend)) return why_no(backend)
  if (arch == "emulated" && field["gpu_only"] == "true") return "needs a real GPU"
  if (package != "" && lacks(package)) return why_no(package)
  if (arch == "emulated") return ""
  if (arch + 0 < least || (most > 0 && arch + 0 > most)) {
    return sprintf("needs compute capability %.1f%s; this build is for %.1f", least / 10,
                   most == 0 ? " or newer" : most > least ? sprintf(" to %.1f", most / 10) : "",
                   arch / 10)
  }
  return ""
}

BEGIN {
  if (print_as == "source") {
    print "#include \"common/core/absent.hpp\"\n#include \"common/core/restated.hpp\"\nnamespace parlab {"
  }
  for (number = 1; number < ARGC; ++number) {
    file = ARGV[number]
    fault = read_registration(file)
    why = fault != "" ? fault : reason(file)
    if (print_as == "names") {
      if (why != "") print file
    } else if (fault != "") {
      print file ": cannot read the step's registration: " fault > "/dev/stderr"
      status = 1
    } else if (why == "" && file ~ /\.cu$/ && arch != "emulated") {
      printf "[[gnu::init_priority(101)]] const Restated restated_%d{%s, \"%s\"};\n", number, with_strings(about), file
    } else if (why == "") {
      print "// compiled: " file
    } else {
      printf "const Absent absent_%d{%s, \"%s\", R\"why(%s)why\"};\n", number, with_strings(about), file, why
    }
  }
  if (print_as == "source") print "}"
  exit status
}
