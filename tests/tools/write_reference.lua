-- make reference
require("tests.support").write("docs/reference.md", require("tests.support.reference").render())
