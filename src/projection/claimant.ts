/** The source of every claim that is projected locally, and the actor who makes it. */
export const LOCAL_SOURCE = "secops";
export const PROJECTION_ACTOR = "projection";
