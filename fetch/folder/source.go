package folder

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/cardwalk/cardwalk/fetch/body"
	"github.com/cardwalk/cardwalk/fetch/descriptors"
	"github.com/cardwalk/cardwalk/fetch/source"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/secret"
)

// Named is the one file or text that a person named, which need not lie in a web root.
type Named struct {
	URL, Path string
	Text      []byte // if it has no file, or none that can be read twice
	Problem   error  // why it cannot be read
}

// Source answers the URLs under Base from disk, one at a time, and hands all others on.
type Source struct {
	Folder  *Folder // may be nil
	Named   Named
	Watcher *Watcher // is told what is read; may be nil
	Others  source.Source
	Secrets *secret.Set

	mu    sync.Mutex
	queue []func() // the first is being read
}

// Holds reports whether a URL names a local file.
func Holds(url string) bool { return strings.HasPrefix(url, Base) }

// Get implements source.Source.
func (s *Source) Get(ctx context.Context, request *source.Request, done func(*model.Response)) {
	if !Holds(request.URL) {
		s.Others.Get(ctx, request, done)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = append(s.queue, func() { done(s.answer(ctx, request)) })
	if len(s.queue) == 1 {
		go s.drain()
	}
}

func (s *Source) drain() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.queue) > 0 {
		read := s.queue[0]
		s.mu.Unlock()
		read()
		s.mu.Lock()
		s.queue[0], s.queue = nil, s.queue[1:]
	}
}

func (s *Source) answer(ctx context.Context, request *source.Request) *model.Response {
	if ctx.Err() != nil {
		return &model.Response{URL: request.URL, Failure: source.Unfinished}
	}
	r := &model.Response{URL: request.URL, Want: request.Want, Status: http.StatusOK}
	started := time.Now()
	var read body.Body
	err := descriptors.WaitOut(ctx, func() (err error) {
		read, err = s.read(ctx, request, r)
		return err
	})
	switch failure, isFailure := errors.AsType[*model.Failure](err); {
	case isFailure:
		r.Failure = failure
	case descriptors.Short(err):
		r.Failure = &model.Failure{Cause: model.OurNetwork, Detail: "this machine has too many open files"}
	case errors.Is(err, fs.ErrNotExist):
		r.Status = http.StatusNotFound
	case err != nil:
		r.Failure = &model.Failure{Cause: model.Unreadable, Detail: strings.TrimPrefix(err.Error(), "open ")}
	}
	request.Reader.Parse(r, read)
	if request.Reader.KeepsBodies() {
		timing := model.Timing{
			Queued: started, Started: started, Connected: started, FirstByte: started, Ended: time.Now(),
		}
		r.Exchange = &model.Exchange{Tries: 1, Timing: timing}
	}
	return r
}

// read also gives r its path, whether or not there is such a file.
func (s *Source) read(ctx context.Context, request *source.Request, r *model.Response) (read body.Body, err error) {
	var file *os.File
	switch named := s.Named; {
	case r.URL == named.URL:
		r.Path = named.Path
		if named.Problem != nil {
			return read, named.Problem
		}
		if named.Text != nil {
			return request.Reader.Read(ctx, bytes.NewReader(named.Text), int64(len(named.Text)), r.Want)
		}
		s.track(named.Path, r.URL)
		file, err = os.Open(named.Path)
	case s.Folder == nil:
		return read, fs.ErrNotExist
	default:
		exact := s.Secrets.Reveal(r.URL)
		plain := s.Folder.PathOf(exact)
		s.track(plain, r.URL)
		file, r.Path, err = s.Folder.Open(exact)
		if r.Path != plain {
			s.track(r.Path, r.URL)
		}
		if exact != r.URL {
			r.Path = s.Folder.PathOf(r.URL)
		}
	}
	if err != nil {
		return read, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return read, err
	}
	return request.Reader.Read(ctx, file, info.Size(), r.Want)
}

func (s *Source) track(path, url string) {
	if s.Watcher != nil {
		s.Watcher.Track(path, url)
	}
}
