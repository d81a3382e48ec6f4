-- make reference
require("support").write("docs/reference.md", require("reference").render())
