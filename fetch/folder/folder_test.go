package folder_test

import (
	"strings"
	"testing"

	"github.com/cardwalk/cardwalk/fetch/folder"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/limits"
)

func TestALargeFileThatNothingLinksIsNotRead(t *testing.T) {
	card := ServerCard().String()
	dir := Files(t, "small.json", card, "large.json", card+strings.Repeat(" ", limits.StrayBytes))
	var found []string
	for _, stray := range folder.New(dir).Strays(&model.Graph{}) {
		found = append(found, stray.URLPath)
	}
	Equal(t, "strays", strings.Join(found, " "), "/small.json")
}
