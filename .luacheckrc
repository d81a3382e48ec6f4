std = "lua54"
max_line_length = 100
globals = { "engine" }
self = false

-- Declarations have no bodies, and their comments are the reference's paragraphs.
files["scripts/types"] = { unused = false, unused_args = false, max_comment_line_length = false }
-- LuaUnit finds tests among the globals.
files["tests"] = { ignore = { "11[123]/[Tt]est.*", "131" } }
