package outside

import (
	"fmt"
	"testing"

	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

func TestEditorCommand(t *testing.T) {
	for editor, want := range map[string]string{
		"vim -u NONE":                `["vim" "-u" "NONE" "+3" "/a b.json"]`,
		`"/opt/VS Code/code" --wait`: `["/opt/VS Code/code" "--wait" "--goto" "/a b.json:3:9"]`, "": "[]",
	} {
		command, _ := editorCommand(editor, "/a b.json", jsondoc.Position{Line: 3, Column: 9})
		Equal(t, editor, fmt.Sprintf("%q", command), want)
	}
}
