package web

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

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

// lastWord is a body that ends, as if it were whole, once the client has left.
type lastWord struct{ ctx context.Context }

func (w lastWord) Read([]byte) (int, error) {
	<-w.ctx.Done()
	return 0, io.EOF
}

// A handler that returns when its client leaves makes its server send an empty 200, or end the body.
func TestWhatOurHangingUpCausesIsNoAnswer(t *testing.T) {
	for _, headersCame := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			const origin = "http://orchard.example"
			client := New(Settings{Timeout: time.Second})
			defer client.Close()
			server := layer(func(request *http.Request) (*http.Response, error) {
				if !headersCame {
					<-request.Context().Done()
					return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody}, nil
				}
				return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(lastWord{request.Context()})}, nil
			})
			client.linkTo(linkKey{origin, publicOnly}).transport(false).RegisterProtocol("http", server)
			asked := &call{read: func(response *http.Response) error {
				if response.StatusCode != http.StatusOK {
					return nil // its status stands, whatever becomes of its body
				}
				_, err := io.ReadAll(response.Body)
				return err
			}}
			get, _ := http.NewRequestWithContext(asked.in(t.Context()), http.MethodGet, origin+"/card", nil)
			_, err := client.paced(get) //nolint:bodyclose // asked.read has read it
			if failure, _ := errors.AsType[*model.Failure](err); failure == nil || failure.Cause != model.TimedOut {
				t.Errorf("with headers %v, it ends in %v", headersCame, err)
			}
		})
	}
}
