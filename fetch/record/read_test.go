package record

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/cardwalk/cardwalk/model/limits"
)

func TestAFilePastTheLimitIsRefusedUnread(t *testing.T) {
	file, err := os.OpenFile(filepath.Join(t.TempDir(), "walk.har"), os.O_CREATE|os.O_WRONLY, 0o600) // reading fails
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Truncate(limits.RecordingBytes + 1); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(file); !errors.Is(err, errTooLarge) {
		t.Errorf("it gives %v", err)
	}
}

func TestRequestsEndAtTheLimit(t *testing.T) {
	all := make(entries, limits.RecordedRequests-1)
	if err := json.Unmarshal([]byte("[{}]"), &all); err != nil {
		t.Fatalf("the last request that fits gives %v", err)
	}
	if err := json.Unmarshal([]byte("[{}]"), &all); err == nil || !strings.Contains(err.Error(), "more than") {
		t.Errorf("one more gives %v", err)
	}
}
