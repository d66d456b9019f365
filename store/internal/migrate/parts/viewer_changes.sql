-- Which transactions may have changed a viewer, or under the nil id any viewer. Triggers only add to it, so writers never wait here.
CREATE TABLE viewer_changes (
  viewer uuid NOT NULL,
  made_by xid8 NOT NULL DEFAULT pg_current_xact_id()
);
CREATE INDEX ON viewer_changes (viewer, made_by);
