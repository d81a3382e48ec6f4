# Takes a TrueType file's bytes as od prints them, and gives them as a list for C. What FreeType never
# reads for the engine becomes zeros, which pack to nothing: GPOS, GSUB, and the names in post.
function number(at) {
    return ((byte[at] * 256 + byte[at + 1]) * 256 + byte[at + 2]) * 256 + byte[at + 3]
}
{ for (i = 1; i <= NF; i++) byte[size++] = $i + 0 }
END {
    for (entry = 12; entry < 12 + 16 * byte[5]; entry += 16) {
        tag = sprintf("%c%c%c%c", byte[entry], byte[entry + 1], byte[entry + 2], byte[entry + 3])
        if (tag !~ /GPOS|GSUB|post/) continue
        for (i = tag == "post" ? 32 : 0; i < number(entry + 12); i++) byte[number(entry + 8) + i] = 0
    }
    for (i = 0; i < size; i++) printf "%d,%s", byte[i], i % 16 == 15 ? "\n" : ""
}
