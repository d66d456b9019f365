package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"time"
)

const feedQuery = `query Hires($after: String) {
  changes(after: $after, first: 100, types: ["Application", "Candidate"]) {
    nodes {
      type
      id
      node {
        ... on Application { ...Hire }
        ... on Candidate { applications(filter: { stage: [HIRED] }, first: 10) { nodes { ...Hire } } }
      }
    }
    pageInfo { endCursor hasNextPage }
  }
}

fragment Hire on Application { id stage job { title } candidate { fullName email } }`

type application struct {
	ID, Stage string
	Job       struct{ Title string }
	Candidate struct{ FullName, Email string }
}

type change struct {
	Type, ID string
	// Node is left zero where the row is removed.
	Node struct {
		application
		Applications struct{ Nodes []application }
	}
}

type page struct {
	Nodes    []change
	PageInfo struct {
		EndCursor   *string
		HasNextPage bool
	}
}

// hire is what the other system is told.
type hire struct {
	Name  string `json:"name"`
	Email string `json:"email"`
	Job   string `json:"job"`
}

// state is what outlasts the program.
type state struct {
	Cursor *string
	// Sent has the hires that the other system may have. One is false until a feed that began anew has listed it.
	Sent map[string]bool
}

type syncer struct {
	hiregate, key, payroll, file string
	state
}

var errExpired = errors.New("the cursor has expired")

// sync applies the feed up to its end. After a crash a page is applied again, which changes nothing.
func (s *syncer) sync(ctx context.Context) error {
	if err := s.load(); err != nil {
		return err
	}
	for more := true; more; {
		next, err := s.read(ctx)
		if errors.Is(err, errExpired) {
			s.Cursor = nil
			for id := range s.Sent {
				s.Sent[id] = false
			}
			continue
		}
		for i := 0; err == nil && i < len(next.Nodes); i++ {
			err = s.apply(ctx, next.Nodes[i])
		}
		if err == nil {
			s.Cursor, more = next.PageInfo.EndCursor, next.PageInfo.HasNextPage
		}
		if err := errors.Join(err, s.save()); err != nil {
			return err
		}
	}
	for id, listed := range s.Sent {
		if !listed {
			if err := s.send(ctx, id, application{}); err != nil {
				return err
			}
		}
	}
	return s.save()
}

func (s *syncer) apply(ctx context.Context, c change) error {
	if c.Type == "Application" {
		return s.send(ctx, c.ID, c.Node.application)
	}
	// A person was renamed, or erased.
	for _, hired := range c.Node.Applications.Nodes {
		if err := s.send(ctx, hired.ID, hired); err != nil {
			return err
		}
	}
	return nil
}

func (s *syncer) send(ctx context.Context, id string, a application) error {
	if a.Stage == "HIRED" {
		s.Sent[id] = true
		return call(ctx, http.MethodPut, s.payroll+"/hires/"+id, "", hire{a.Candidate.FullName, a.Candidate.Email, a.Job.Title}, nil)
	}
	if _, sent := s.Sent[id]; !sent {
		return nil
	}
	err := call(ctx, http.MethodDelete, s.payroll+"/hires/"+id, "", nil, nil)
	if err == nil {
		delete(s.Sent, id)
	}
	return err
}

func (s *syncer) read(ctx context.Context) (page, error) {
	request := struct {
		Query     string             `json:"query"`
		Variables map[string]*string `json:"variables"`
	}{feedQuery, map[string]*string{"after": s.Cursor}}
	var reply struct {
		Data   struct{ Changes page }
		Errors []struct {
			Message    string
			Extensions struct{ Reason string }
		}
	}
	err := call(ctx, http.MethodPost, s.hiregate+"/graphql", s.key, request, &reply)
	switch {
	case err != nil || len(reply.Errors) == 0:
	case reply.Errors[0].Extensions.Reason == "CURSOR_EXPIRED":
		err = errExpired
	default:
		err = errors.New(reply.Errors[0].Message)
	}
	return reply.Data.Changes, err
}

func (s *syncer) load() error {
	s.state = state{Sent: map[string]bool{}}
	text, err := os.ReadFile(s.file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return errors.Join(err, json.Unmarshal(text, &s.state))
}

// save replaces the file in one step, so that a crash leaves the old one or the new.
func (s *syncer) save() error {
	text, err := json.Marshal(s.state)
	if err == nil {
		err = os.WriteFile(s.file+".new", text, 0o600)
	}
	if err != nil {
		return err
	}
	return os.Rename(s.file+".new", s.file)
}

// call sends JSON, and reads JSON into reply unless that is nil.
func call(ctx context.Context, method, url, token string, body, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	text, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(text))
	if err != nil {
		return err
	}
	if request.Header.Set("Content-Type", "application/json"); token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("%s %s: %s", method, url, response.Status)
	}
	if reply == nil {
		return nil
	}
	return json.NewDecoder(response.Body).Decode(reply)
}
