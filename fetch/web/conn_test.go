package web

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"testing"
	"testing/synctest"
)

func batchedPipe(t *testing.T) (near *conn, far net.Conn) {
	dialled, far := net.Pipe()
	near = own(t.Context(), dialled)
	near.batched.Store(true)
	return near, far
}

func TestBatchedWritesArriveWholeAndInOrder(t *testing.T) {
	near, far := batchedPipe(t)
	random := rand.NewChaCha8([32]byte{1})
	sent := make([]byte, 20*maxBatch)
	_, _ = random.Read(sent)
	go func() {
		for rest := sent; len(rest) > 0; {
			size := min(len(rest), 1+int(random.Uint64()%5000))
			_, _ = near.Write(rest[:size])
			rest = rest[size:]
		}
	}()
	got := make([]byte, len(sent))
	if _, err := io.ReadFull(far, got); err != nil || !bytes.Equal(got, sent) {
		t.Fatalf("the bytes differ; error: %v", err)
	}
}

func TestAPeerThatDoesNotReadHoldsUpTheWriter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := batchedPipe(t)
		taken, ended := 0, make(chan error)
		go func() {
			var err error
			for err == nil && taken < 100*maxBatch {
				_, err = near.Write(make([]byte, 1024))
				taken += 1024
			}
			ended <- err
		}()
		synctest.Wait()
		if taken > 2*maxBatch {
			t.Errorf("%d bytes wait for a peer that reads none", taken)
		}
		_ = far.Close()
		if err := <-ended; !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("the writer got %v", err)
		}
	})
}

// deaf is a connection on which nothing can be sent any more, and whose reader is told nothing.
type deaf struct{ net.Conn }

func (deaf) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestAFailedBatchEndsTheWaitForItsAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := batchedPipe(t)
		near.Conn = deaf{near.Conn}
		_, _ = near.Write([]byte("request"))
		if _, err := near.Read(make([]byte, 1)); err == nil {
			t.Error("the read succeeded")
		}
	})
}
