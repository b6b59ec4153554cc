package signin

import (
	"strings"
	"testing"
	"testing/synctest"
)

func TestTheWaitForTheBrowserEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := new(callback).await(t.Context(), "https://orchard.example")
		if err == nil || !strings.Contains(err.Error(), "did not come back within 5m") {
			t.Errorf("it gives %v", err)
		}
	})
}
