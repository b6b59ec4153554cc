package disk_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cardwalk/cardwalk/fetch/disk"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
)

func TestWhatIsNotWrittenOver(t *testing.T) {
	dir := Files(t, "mine", "old", "folder/inside", "")
	Equal(t, "linking", os.Symlink("loop", filepath.Join(dir, "loop")), nil)
	for name, want := range map[string]string{
		"new/": "is a folder", "new/.": "is a folder", "new/..": "is a folder",
		"folder": "is not a regular file", "loop": "is a loop of symbolic links",
	} {
		err := disk.Write(dir+"/"+name, []byte("new"), disk.Terms{Replace: true})
		Equal(t, fmt.Sprint(name, ": ", err), strings.Contains(fmt.Sprint(err), want), true)
	}
	Equal(t, "a file is in the way", os.IsExist(disk.Write(filepath.Join(dir, "mine"), nil, disk.Terms{})), true)
	mine, _ := os.ReadFile(filepath.Join(dir, "mine"))
	left, _ := os.ReadDir(dir)
	Equal(t, "what is left", fmt.Sprint(string(mine), left), "old[d folder/ L loop - mine]")
}

func TestALinkStaysALinkAndASecretIsPrivate(t *testing.T) {
	dir := Files(t, "real/file", "old")
	link := filepath.Join(dir, "link")
	Equal(t, "linking", os.Symlink("real/file", link), nil)
	Equal(t, "writing", disk.Write(link, []byte("new"), disk.Terms{Replace: true, Private: true}), nil)
	now, _ := os.ReadFile(filepath.Join(dir, "real/file"))
	info, _ := os.Stat(link)
	Equal(t, "the file", string(now)+" "+info.Mode().String(), "new -rw-------")
}
