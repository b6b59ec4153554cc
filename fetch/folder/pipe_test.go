//go:build linux || darwin

package folder_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/cardwalk/cardwalk/fetch/folder"
	. "github.com/cardwalk/cardwalk/fetch/sitetest"
)

func TestAPipeIsNotServed(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "card.json")
	Equal(t, "making it", syscall.Mkfifo(path, 0o600), nil)
	writer, err := os.OpenFile(path, os.O_RDWR, 0) // so that opening it by mistake does not block
	Equal(t, "opening it", err, nil)
	defer writer.Close()
	_, _, err = folder.New(dir).Open(folder.URL("card.json"))
	Equal(t, "the error", err, fs.ErrNotExist)
}
