package web

import (
	"context"
	"crypto/tls"
	"net"
	"testing"

	"github.com/cardwalk/cardwalk/model"
)

func TestABouncedRequestIsNotTakenForOneThatWasCalledOff(t *testing.T) {
	client := New(Settings{})
	defer client.Close()
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errBounced)
	if failure := client.classify(ctx, "orchard.example", errBounced); failure.Cause != model.Dropped {
		t.Errorf("its failure is %q", failure.Detail)
	}
}

func TestAConnectionWithoutHTTP2IsNotBatched(t *testing.T) {
	dialled, _ := net.Pipe()
	below := own(t.Context(), dialled)
	if speaksHTTP2(tls.Client(below, &tls.Config{})) || below.batched.Load() {
		t.Error("it is taken for HTTP/2")
	}
}
