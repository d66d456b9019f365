package httpapi

import (
	"context"
	"errors"
	"mime"
	"net/http"
	"strings"

	"hiregate/internal/fault"
)

// serveRequest follows the GraphQL over HTTP specification.
func (h *Handler) serveRequest(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), h.cfg.RequestTimeout)
	defer cancel()

	media, ok := negotiate(r.Header["Accept"])
	if !ok {
		h.write(w, r, plainJSON, h.refuseUnread(ctx, r,
			fault.New(notAcceptable, "Accept must allow application/graphql-response+json or application/json")))
		return
	}
	requests, batched, err := h.readRequests(w, r)
	if err != nil {
		h.write(w, r, media, h.refuseUnread(ctx, r, err))
		return
	}
	c := h.callerOf(r)
	if !batched {
		h.write(w, r, media, h.answer(ctx, c, &requests[0], r))
		return
	}
	// In order and one at a time: a batch holds no more of the pool than a single request does.
	replies := make([]reply, len(requests))
	for i := range requests {
		replies[i] = h.answer(ctx, c, &requests[i], r)
	}
	h.writeBatch(w, r, media, replies)
}

func (h *Handler) refuseUnread(ctx context.Context, r *http.Request, err error) reply {
	ctx, observed := h.observe(ctx, r.Header)
	result := h.refuse(ctx, err)
	observed.finish(result.errors)
	return result
}

func (h *Handler) answer(ctx context.Context, c caller, req *request, r *http.Request) (result reply) {
	ctx, observed := h.observe(ctx, r.Header)
	defer func() {
		if value := recover(); value != nil {
			result = h.refuse(ctx, recovered(ctx, value))
		}
		observed.finish(result.errors)
	}()
	if h.bracket != nil {
		var end func()
		ctx, end = h.bracket(ctx)
		defer end()
	}
	ctx, p, err := h.prepare(ctx, c, req, r.Method)
	if err != nil {
		return h.refuse(ctx, err)
	}
	return h.execute(ctx, p)
}

func (h *Handler) readRequests(w http.ResponseWriter, r *http.Request) (requests []request, batched bool, err error) {
	limit := int64(h.cfg.MaxBodyBytes)
	if r.ContentLength > limit || int64(len(r.URL.RawQuery)) > limit {
		return nil, false, h.tooLarge()
	}
	switch r.Method {
	case http.MethodGet:
		req, err := decodeQueryString(r.URL.RawQuery)
		return []request{req}, false, err
	case http.MethodPost:
	default:
		return nil, false, fault.New(methodNotAllowed, "send GraphQL requests with GET or POST")
	}
	if !isJSON(r.Header.Get("Content-Type")) {
		return nil, false, fault.New(unsupportedMediaType, "Content-Type must be application/json, in UTF-8")
	}
	body := getBuffer()
	defer putBuffer(body)
	if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, limit)); err != nil {
		if errors.As(err, new(*http.MaxBytesError)) {
			return nil, false, h.tooLarge()
		}
		return nil, false, fault.New(badRequest, "the body could not be read to its end")
	}
	return decodeBody(body.Bytes(), h.cfg.MaxBatch)
}

func (h *Handler) tooLarge() error {
	refusal := fault.New(requestTooLarge, "the request is larger than %d bytes (max-body-bytes)", h.cfg.MaxBodyBytes)
	refusal.Limit = "max-body-bytes"
	return refusal
}

func isJSON(contentType string) bool {
	if contentType == "application/json" {
		return true
	}
	media, parameters, err := mime.ParseMediaType(contentType)
	charset := strings.ToLower(parameters["charset"])
	return err == nil && media == "application/json" && (charset == "" || charset == "utf-8" || charset == "utf8")
}
