package signin

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// callback is where the browser comes back to.
type callback struct {
	url, state string
	server     *http.Server
	answers    chan url.Values
}

func listen(ctx context.Context, port int) (*callback, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, err
	}
	c := &callback{
		url: "http://" + listener.Addr().String() + "/callback", state: rand.Text(), answers: make(chan url.Values, 1),
	}
	c.server = &http.Server{Handler: c, ErrorLog: log.New(io.Discard, "", 0)}
	go c.server.Serve(listener) //nolint:errcheck // it ends by being closed
	return c, nil
}

// ServeHTTP passes over whatever lacks the state, since any page can send a browser here.
func (c *callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if subtle.ConstantTimeCompare([]byte(query.Get("state")), []byte(c.state)) != 1 {
		http.Error(w, "This is not the sign-in that cardwalk is waiting for.", http.StatusBadRequest)
		return
	}
	w.Header().Set("Connection", "close")
	fmt.Fprintln(w, "cardwalk has the answer. You can close this page, and go back to the terminal.")
	select {
	case c.answers <- query:
	default:
	}
}

// await returns the code.
func (c *callback) await(ctx context.Context, issuer string) (string, error) {
	select {
	case query := <-c.answers:
		switch {
		case query.Has("iss") && query.Get("iss") != issuer:
			return "", fmt.Errorf("the browser came back from %s, and was sent to %s", text.Quote(query.Get("iss")),
				text.Quote(issuer))
		case query.Get("code") == "":
			return "", fmt.Errorf("the authorization server did not allow it, saying %s",
				text.Quote(strings.TrimSpace(query.Get("error")+" "+query.Get("error_description"))))
		}
		return query.Get("code"), nil
	case <-time.After(limits.Silence):
		return "", fmt.Errorf("the browser did not come back within %v", limits.Silence)
	case <-ctx.Done():
		return "", errors.New("the sign-in was cancelled")
	}
}

// close lets the page reach the browser first.
func (c *callback) close() {
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	_ = c.server.Shutdown(ctx)
	_ = c.server.Close()
}
