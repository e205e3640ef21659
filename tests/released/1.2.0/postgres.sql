--
-- PostgreSQL database dump
--


-- Dumped from database version 17.10
-- Dumped by pg_dump version 17.10

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA memport_released_copy_d0f808d0d50e3490c2d9546f0e201165;


--
-- Name: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA memport_released_main_72cdf62935abb8a0561ac5aa81c4b886;


--
-- Name: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555;


--
-- Name: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA memport_released_repos_61710ff856df0022af7bbb0f264aa6d1;


--
-- Name: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: adr; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    number bigint NOT NULL,
    title text NOT NULL,
    context text NOT NULL,
    decision text NOT NULL,
    consequences text,
    alternatives text,
    status text NOT NULL,
    supersedes text,
    tags text[] NOT NULL,
    source text NOT NULL,
    decided_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: commit_log; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log (
    revision bigint NOT NULL,
    token text NOT NULL,
    ids text[]
);


--
-- Name: embedding; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding (
    record_id text NOT NULL COLLATE pg_catalog."C",
    passage integer NOT NULL,
    model text NOT NULL,
    vector public.vector NOT NULL
);


--
-- Name: entity; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    name text NOT NULL,
    entity_type text NOT NULL,
    summary text,
    aliases text[] NOT NULL,
    name_keys text[] NOT NULL,
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: episode; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    title text NOT NULL,
    content text NOT NULL,
    source text NOT NULL,
    occurred_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    conversation_id text,
    turn bigint,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: head; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.head (
    revision bigint NOT NULL,
    token text NOT NULL,
    last_adr_number bigint NOT NULL
);


--
-- Name: lineage; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.lineage (
    id text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL,
    checksum bigint
);


--
-- Name: memory; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    content text NOT NULL,
    memory_type text NOT NULL,
    importance double precision NOT NULL,
    source_episode_id text,
    superseded_by text,
    expires_at text COLLATE pg_catalog."C",
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: mentions; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions (
    record_id text NOT NULL COLLATE pg_catalog."C",
    entity_id text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: relates_to; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    from_id text NOT NULL,
    to_id text NOT NULL,
    relation_type text NOT NULL,
    checksum bigint,
    project text COLLATE pg_catalog."C"
);


--
-- Name: schema_version; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version (
    version integer NOT NULL
);


--
-- Name: skill; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    name text NOT NULL,
    description text NOT NULL,
    content text NOT NULL,
    tags text[] NOT NULL,
    source text NOT NULL,
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: usage; Type: TABLE; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE TABLE memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.usage (
    id text NOT NULL COLLATE pg_catalog."C",
    sort text NOT NULL,
    used_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    project text,
    conversation text NOT NULL,
    record_ids text[] NOT NULL,
    data text NOT NULL,
    checksum bigint
);


--
-- Name: adr; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    number bigint NOT NULL,
    title text NOT NULL,
    context text NOT NULL,
    decision text NOT NULL,
    consequences text,
    alternatives text,
    status text NOT NULL,
    supersedes text,
    tags text[] NOT NULL,
    source text NOT NULL,
    decided_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: commit_log; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log (
    revision bigint NOT NULL,
    token text NOT NULL,
    ids text[]
);


--
-- Name: embedding; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding (
    record_id text NOT NULL COLLATE pg_catalog."C",
    passage integer NOT NULL,
    model text NOT NULL,
    vector public.vector NOT NULL
);


--
-- Name: entity; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    name text NOT NULL,
    entity_type text NOT NULL,
    summary text,
    aliases text[] NOT NULL,
    name_keys text[] NOT NULL,
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: episode; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    title text NOT NULL,
    content text NOT NULL,
    source text NOT NULL,
    occurred_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    conversation_id text,
    turn bigint,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: head; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.head (
    revision bigint NOT NULL,
    token text NOT NULL,
    last_adr_number bigint NOT NULL
);


--
-- Name: lineage; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage (
    id text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL,
    checksum bigint
);


--
-- Name: memory; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    content text NOT NULL,
    memory_type text NOT NULL,
    importance double precision NOT NULL,
    source_episode_id text,
    superseded_by text,
    expires_at text COLLATE pg_catalog."C",
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: mentions; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions (
    record_id text NOT NULL COLLATE pg_catalog."C",
    entity_id text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: relates_to; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    from_id text NOT NULL,
    to_id text NOT NULL,
    relation_type text NOT NULL,
    checksum bigint,
    project text COLLATE pg_catalog."C"
);


--
-- Name: schema_version; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version (
    version integer NOT NULL
);


--
-- Name: skill; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    name text NOT NULL,
    description text NOT NULL,
    content text NOT NULL,
    tags text[] NOT NULL,
    source text NOT NULL,
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: usage; Type: TABLE; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE TABLE memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.usage (
    id text NOT NULL COLLATE pg_catalog."C",
    sort text NOT NULL,
    used_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    project text,
    conversation text NOT NULL,
    record_ids text[] NOT NULL,
    data text NOT NULL,
    checksum bigint
);


--
-- Name: audit; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    actor text NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    checksum bigint
);


--
-- Name: grant; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."grant" (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    workspace_id text NOT NULL,
    read_only boolean NOT NULL,
    checksum bigint
);


--
-- Name: head; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.head (
    revision bigint NOT NULL
);


--
-- Name: key; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.key (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    secret_hash text NOT NULL,
    label text NOT NULL,
    last_used_at text COLLATE pg_catalog."C",
    revoked_at text COLLATE pg_catalog."C",
    checksum bigint
);


--
-- Name: library; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library (
    schema_name text NOT NULL,
    library_id text NOT NULL,
    unlisted_at bigint
);


--
-- Name: schema_version; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version (
    version integer NOT NULL
);


--
-- Name: sign_in; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.sign_in (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    csrf_token text NOT NULL,
    expires_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint
);


--
-- Name: ticket; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.ticket (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    purpose text NOT NULL,
    expires_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    data text NOT NULL,
    checksum bigint
);


--
-- Name: user; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."user" (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    is_admin boolean NOT NULL,
    disabled boolean NOT NULL,
    default_read_only boolean NOT NULL,
    password_hash text,
    checksum bigint
);


--
-- Name: workspace; Type: TABLE; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE TABLE memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.workspace (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    library_id text NOT NULL,
    description text NOT NULL,
    checksum bigint
);


--
-- Name: adr; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.adr (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    number bigint NOT NULL,
    title text NOT NULL,
    context text NOT NULL,
    decision text NOT NULL,
    consequences text,
    alternatives text,
    status text NOT NULL,
    supersedes text,
    tags text[] NOT NULL,
    source text NOT NULL,
    decided_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: commit_log; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log (
    revision bigint NOT NULL,
    token text NOT NULL,
    ids text[]
);


--
-- Name: embedding; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding (
    record_id text NOT NULL COLLATE pg_catalog."C",
    passage integer NOT NULL,
    model text NOT NULL,
    vector public.vector NOT NULL
);


--
-- Name: entity; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.entity (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    name text NOT NULL,
    entity_type text NOT NULL,
    summary text,
    aliases text[] NOT NULL,
    name_keys text[] NOT NULL,
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: episode; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.episode (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    title text NOT NULL,
    content text NOT NULL,
    source text NOT NULL,
    occurred_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    conversation_id text,
    turn bigint,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: head; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.head (
    revision bigint NOT NULL,
    token text NOT NULL,
    last_adr_number bigint NOT NULL
);


--
-- Name: lineage; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.lineage (
    id text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL,
    checksum bigint
);


--
-- Name: memory; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.memory (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    content text NOT NULL,
    memory_type text NOT NULL,
    importance double precision NOT NULL,
    source_episode_id text,
    superseded_by text,
    expires_at text COLLATE pg_catalog."C",
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: mentions; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.mentions (
    record_id text NOT NULL COLLATE pg_catalog."C",
    entity_id text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: relates_to; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.relates_to (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    from_id text NOT NULL,
    to_id text NOT NULL,
    relation_type text NOT NULL,
    checksum bigint,
    project text COLLATE pg_catalog."C"
);


--
-- Name: schema_version; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.schema_version (
    version integer NOT NULL
);


--
-- Name: skill; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.skill (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    name text NOT NULL,
    description text NOT NULL,
    content text NOT NULL,
    tags text[] NOT NULL,
    source text NOT NULL,
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: usage; Type: TABLE; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE TABLE memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.usage (
    id text NOT NULL COLLATE pg_catalog."C",
    sort text NOT NULL,
    used_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    project text,
    conversation text NOT NULL,
    record_ids text[] NOT NULL,
    data text NOT NULL,
    checksum bigint
);


--
-- Name: adr; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.adr (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    number bigint NOT NULL,
    title text NOT NULL,
    context text NOT NULL,
    decision text NOT NULL,
    consequences text,
    alternatives text,
    status text NOT NULL,
    supersedes text,
    tags text[] NOT NULL,
    source text NOT NULL,
    decided_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: commit_log; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log (
    revision bigint NOT NULL,
    token text NOT NULL,
    ids text[]
);


--
-- Name: embedding; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding (
    record_id text NOT NULL COLLATE pg_catalog."C",
    passage integer NOT NULL,
    model text NOT NULL,
    vector public.vector NOT NULL
);


--
-- Name: entity; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.entity (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    name text NOT NULL,
    entity_type text NOT NULL,
    summary text,
    aliases text[] NOT NULL,
    name_keys text[] NOT NULL,
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: episode; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.episode (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    title text NOT NULL,
    content text NOT NULL,
    source text NOT NULL,
    occurred_at text NOT NULL COLLATE pg_catalog."C",
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    conversation_id text,
    turn bigint,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: head; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.head (
    revision bigint NOT NULL,
    token text NOT NULL,
    last_adr_number bigint NOT NULL
);


--
-- Name: lineage; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage (
    id text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL,
    checksum bigint
);


--
-- Name: memory; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.memory (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    content text NOT NULL,
    memory_type text NOT NULL,
    importance double precision NOT NULL,
    source_episode_id text,
    superseded_by text,
    expires_at text COLLATE pg_catalog."C",
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: mentions; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.mentions (
    record_id text NOT NULL COLLATE pg_catalog."C",
    entity_id text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: relates_to; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.relates_to (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    from_id text NOT NULL,
    to_id text NOT NULL,
    relation_type text NOT NULL,
    checksum bigint,
    project text COLLATE pg_catalog."C"
);


--
-- Name: schema_version; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.schema_version (
    version integer NOT NULL
);


--
-- Name: skill; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.skill (
    id text NOT NULL COLLATE pg_catalog."C",
    created_at text NOT NULL COLLATE pg_catalog."C",
    updated_at text NOT NULL COLLATE pg_catalog."C",
    author text,
    archived boolean NOT NULL,
    attributes text NOT NULL,
    version_of text,
    name text NOT NULL,
    description text NOT NULL,
    content text NOT NULL,
    tags text[] NOT NULL,
    source text NOT NULL,
    checksum bigint,
    project text COLLATE pg_catalog."C",
    subject text,
    cues text[] DEFAULT ARRAY[]::text[] NOT NULL,
    applies_to text[] DEFAULT ARRAY[]::text[] NOT NULL,
    stopped_in text[] DEFAULT ARRAY[]::text[] NOT NULL
);


--
-- Name: usage; Type: TABLE; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE TABLE memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.usage (
    id text NOT NULL COLLATE pg_catalog."C",
    sort text NOT NULL,
    used_at text NOT NULL COLLATE pg_catalog."C",
    user_id text NOT NULL,
    project text,
    conversation text NOT NULL,
    record_ids text[] NOT NULL,
    data text NOT NULL,
    checksum bigint
);


--
-- Data for Name: adr; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr VALUES ('adr:3lds7k6f6bl62640ygpf', '2026-12-20T00:00:50.000000050Z', '2026-12-20T00:00:51.000000051Z', NULL, false, '{}', NULL, 1, 'Use Kafka', 'Jobs get lost', 'Kafka for jobs', '', NULL, 'superseded', NULL, '{}', 'manual', '2026-12-20T00:00:50.000000050Z', 3346587048, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr VALUES ('adr:zyjc83tt4qomjaxpucme', '2026-12-20T00:00:51.000000051Z', '2026-12-20T00:00:55.000000055Z', NULL, false, '{}', NULL, 2, 'Use an outbox', 'Kafka costs', 'A table, polled', NULL, NULL, 'accepted', 'adr:3lds7k6f6bl62640ygpf', '{queue}', 'manual', '2026-12-20T00:00:55.000000055Z', 4284563425, NULL, 'message queue', '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr VALUES ('adr:67jxbcs5f15ly4nz0v46', '2026-12-20T00:00:54.000000054Z', '2026-12-20T00:00:54.000000054Z', NULL, false, '{}', NULL, 4, 'After a gap', 'c', 'd', NULL, 'none', 'proposed', NULL, '{}', 'manual', '2026-12-20T00:00:54.000000054Z', 85371816, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr VALUES ('adr:8ugjhu1byzmsf0b93wj6', '2026-12-20T00:00:51.000000051Z', '2026-12-20T00:00:51.000000051Z', NULL, true, '{}', 'adr:zyjc83tt4qomjaxpucme', 2, 'Use an outbox', 'Kafka costs', 'A table', NULL, NULL, 'proposed', 'adr:3lds7k6f6bl62640ygpf', '{queue}', 'manual', '2026-12-20T00:00:51.000000051Z', 1004334373, NULL, NULL, '{}', '{}', '{}');


--
-- Data for Name: commit_log; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log VALUES (1, '7cef477d3f7840f692f9fed4013daca1', '{adr:z4b6wlp12gwf9p60vjse}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log VALUES (2, '0ce56a4228614d2aa570d6737144fc9c', '{adr:3lds7k6f6bl62640ygpf,adr:67jxbcs5f15ly4nz0v46,adr:8ugjhu1byzmsf0b93wj6,adr:zyjc83tt4qomjaxpucme,entity:1t4is8uqjt8a23503sup,entity:8f14xzq78n2pfle68evo,entity:9q4o09kgwtmaopo5v060,entity:9tr41unkd3e0t819esul,entity:at7nhpbhpriihqka4uxg,episode:94elzz7p3ykv54svbi2o,episode:e41jrqx2db4p1aqzi86b,memory:23mw2nuicj6u7qj23ayd,memory:2sixoulwck85l4l70oja,memory:3rqbs0pmxas8yoyvhh5j,memory:5b38ug59zsnmhypgdxkr,memory:anpgd6shv3aafzfzyth9,memory:c3sns0gxz3jviug25li8,memory:c5uhsrmmtwwqbigv4223,memory:dg6h1v4nmk5v85etdbc5,memory:e5bi9pegi0d6n86kjrdx,memory:j4ycaa1idwmcfsgjzqlr,memory:l56ahl92mhy47m5yr9i0,relates_to:eki0agpawv4hktjvjy23,relates_to:r0xxwoww72413vmjz5tf,relates_to:smtapqko2yrxnhajv53s,skill:ba9kvqlc688ehw9tyxjt,skill:iaictccwk2r5fs2c8g19,skill:lick9qxx7olll46kmtuv}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log VALUES (3, 'bcf836d63c3a486d9c990e5caebf3af9', NULL);


--
-- Data for Name: embedding; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('entity:1t4is8uqjt8a23503sup', 0, 'word-hashes', '[-114,118,-221,-74,-150,-50,272,-187,95,-101,-194,162,-10,-54,292,-64]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('entity:9tr41unkd3e0t819esul', 0, 'word-hashes', '[-147,-40,-51,-12,-45,-73,-173,12,51,-190,99,-185,-3,97,61,12]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('entity:at7nhpbhpriihqka4uxg', 0, 'word-hashes', '[-131,-18,-169,-48,-88,66,-28,130,-127,-204,21,-115,-37,48,-21,222]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('episode:e41jrqx2db4p1aqzi86b', 0, 'word-hashes', '[-228,68,51,114,-275,79,7,192,-91,-89,-26,-13,8,143,-16,395]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:2sixoulwck85l4l70oja', 0, 'word-hashes', '[-99,19,45,-225,-189,-115,-102,9,-20,-147,-134,-256,211,221,96,339]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:2sixoulwck85l4l70oja', 1, 'word-hashes', '[27,8,-182,66,-56,-106,-56,-14,7,2,79,-135,35,-193,222,259]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:2sixoulwck85l4l70oja', 2, 'word-hashes', '[-51,153,-23,2,-221,27,-83,31,24,-166,-71,-225,53,-2,-19,0]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:3rqbs0pmxas8yoyvhh5j', 0, 'word-hashes', '[-182,-296,292,-104,133,-223,-632,-130,-6,87,-217,-64,-395,21,67,329]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:3rqbs0pmxas8yoyvhh5j', 1, 'word-hashes', '[-395,-72,3,-250,-35,-153,-366,120,-158,46,69,-61,16,-30,81,124]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:3rqbs0pmxas8yoyvhh5j', 2, 'word-hashes', '[-54,93,-54,75,-75,69,-309,-50,74,-293,0,-179,40,-38,53,295]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:5b38ug59zsnmhypgdxkr', 0, 'word-hashes', '[-99,19,45,-225,-189,-115,-102,9,-20,-147,-134,-256,211,221,96,339]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:anpgd6shv3aafzfzyth9', 0, 'word-hashes', '[-99,19,45,-225,-189,-115,-102,9,-20,-147,-134,-256,211,221,96,339]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:c5uhsrmmtwwqbigv4223', 0, 'word-hashes', '[-348,-224,-31,27,-53,-193,-75,-9,-34,-110,-75,-131,114,205,121,208]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:dg6h1v4nmk5v85etdbc5', 0, 'word-hashes', '[-217,91,-384,42,-145,-109,-11,114,-138,-174,-216,-94,-191,-79,147,-45]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:j4ycaa1idwmcfsgjzqlr', 0, 'word-hashes', '[-219,62,-206,-242,-203,116,-178,-226,124,23,-235,-100,133,143,140,237]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('memory:l56ahl92mhy47m5yr9i0', 0, 'word-hashes', '[-75,51,-78,-302,-319,-237,-83,28,22,-215,-209,-458,31,172,103,558]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('skill:ba9kvqlc688ehw9tyxjt', 0, 'word-hashes', '[26,-43,-70,220,-53,40,-187,-122,111,-332,102,-118,164,-5,61,167]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('skill:ba9kvqlc688ehw9tyxjt', 1, 'word-hashes', '[44,-201,-191,-267,-110,41,75,-44,79,-92,186,-51,65,288,-119,246]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('adr:3lds7k6f6bl62640ygpf', 0, 'word-hashes', '[206,-163,476,-227,172,-168,-310,272,-53,-274,200,-107,222,307,485,-61]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('adr:zyjc83tt4qomjaxpucme', 0, 'word-hashes', '[-43,-243,268,-7,-328,-389,81,-144,234,-463,40,58,448,-80,334,426]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('adr:zyjc83tt4qomjaxpucme', 1, 'word-hashes', '[-131,-18,-169,-48,-88,66,-28,130,-127,-204,21,-115,-37,48,-21,222]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('adr:zyjc83tt4qomjaxpucme', 2, 'word-hashes', '[-11,-43,-120,-46,37,-47,-71,144,-169,-138,73,-104,87,-54,78,145]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('adr:67jxbcs5f15ly4nz0v46', 0, 'word-hashes', '[-18,-92,-40,-273,-245,-14,-245,22,-159,70,110,-106,70,-35,0,236]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('adr:67jxbcs5f15ly4nz0v46', 1, 'word-hashes', '[7,105,-42,37,-47,-3,-151,-95,103,-196,71,11,-95,15,40,118]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('episode:94elzz7p3ykv54svbi2o', 0, 'word-hashes', '[128,-22,-23,3,-84,-131,114,-56,206,-327,25,-364,208,-198,-179,474]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('skill:iaictccwk2r5fs2c8g19', 0, 'word-hashes', '[-1,22,19,-120,-46,-111,-10,-80,-39,-414,-128,-323,81,-92,328,22]');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding VALUES ('skill:iaictccwk2r5fs2c8g19', 1, 'word-hashes', '[-8,164,-85,-169,-373,-30,125,-70,-276,-316,-139,-125,158,105,-82,-11]');


--
-- Data for Name: entity; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:1t4is8uqjt8a23503sup', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:01:02.000000062Z', NULL, false, '{}', NULL, 'Postgres', 'database', 'Holds the outbox', '{PG,PostgreSQL}', '{postgres,pg,postgresql}', 4161673382, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:9tr41unkd3e0t819esul', '2026-12-20T00:01:01.000000061Z', '2026-12-20T00:01:01.000000061Z', NULL, false, '{}', NULL, 'Mailer', 'concept', NULL, '{}', '{mailer}', 873212808, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:at7nhpbhpriihqka4uxg', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Queue', 'concept', NULL, '{}', '{queue}', 1203635687, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:8f14xzq78n2pfle68evo', '2026-12-20T00:00:59.000000059Z', '2026-12-20T00:00:59.000000059Z', NULL, true, '{}', 'entity:1t4is8uqjt8a23503sup', 'PG', 'concept', NULL, '{}', '{pg}', 3407444790, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity VALUES ('entity:9q4o09kgwtmaopo5v060', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:04.000000004Z', NULL, true, '{}', 'entity:1t4is8uqjt8a23503sup', 'Postgres', 'concept', NULL, '{}', '{postgres}', 3023406582, NULL, NULL, '{}', '{}', '{}');


--
-- Data for Name: episode; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode VALUES ('episode:94elzz7p3ykv54svbi2o', '2026-12-20T00:00:02.000000002Z', '2026-12-20T00:00:40.000000040Z', NULL, true, '{}', NULL, 'Review 東京', 'nul  kept', 'ide', '2026-12-20T00:00:02.000000002Z', 1136277918, NULL, NULL, '{}', '{}', NULL, NULL, '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode VALUES ('episode:e41jrqx2db4p1aqzi86b', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Outage', 'The queue stalled.', 'cli', '2026-12-14T09:00:00.123456789Z', 1588483698, NULL, NULL, '{}', '{}', NULL, NULL, '{}');


--
-- Data for Name: head; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.head VALUES (3, 'bcf836d63c3a486d9c990e5caebf3af9', 4);


--
-- Data for Name: lineage; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.lineage VALUES ('lineage:adr:zyjc83tt4qomjaxpucme', '{"changed":1797724855000001786,"worded":1797724855000001019,"earlier":[1797724855000000055],"mentions":{"entity:1t4is8uqjt8a23503sup":1},"renumbered":1,"since":1797724855000000055}', 1275557424);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.lineage VALUES ('lineage:adr:3lds7k6f6bl62640ygpf', '{"changed":1797724851000001468,"worded":1797724851000000501,"earlier":[1797724851000000051],"renumbered":1,"since":1797724851000000051}', 3294489776);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.lineage VALUES ('lineage:adr:8ugjhu1byzmsf0b93wj6', '{"changed":1797724851000001109,"worded":1797724851000000367,"earlier":[1797724851000000051],"mentions":{"entity:1t4is8uqjt8a23503sup":1},"renumbered":1,"since":1797724851000000051}', 3765667636);


--
-- Data for Name: memory; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:2sixoulwck85l4l70oja', '2026-12-20T00:00:12.000000012Z', '2026-12-20T00:00:12.000000012Z', NULL, false, '{}', NULL, 'a tie', 'task', 0.30000000000000004, NULL, NULL, NULL, 1338791040, NULL, 'one', '{two,three}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:3rqbs0pmxas8yoyvhh5j', '2026-12-20T00:01:14.000000074Z', '2026-12-20T00:01:14.000000074Z', NULL, false, '{}', NULL, 'Staging is restored from production on Sundays', 'fact', 0.5, NULL, NULL, NULL, 56176173, NULL, 'staging refresh 東京', '{"when is it safe to seed"}', '{path:db/seeds/**,"command:make seed"}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:5b38ug59zsnmhypgdxkr', '2026-12-20T00:00:14.000000014Z', '2026-12-20T00:00:14.000000014Z', NULL, false, '{}', NULL, 'A TIE', 'task', 0.30000000000000004, NULL, NULL, NULL, 2320631897, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:anpgd6shv3aafzfzyth9', '2026-12-20T00:00:10.000000010Z', '2026-12-20T00:00:10.000000010Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL, 1947266026, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:c5uhsrmmtwwqbigv4223', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:42.000000042Z', NULL, false, '{}', NULL, 'ERR_4021 stalled the queue 🚨', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 2928879829, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:dg6h1v4nmk5v85etdbc5', '2026-12-20T00:00:20.000000020Z', '2026-12-20T00:00:20.000000020Z', NULL, false, '{}', NULL, 'We run Postgres 16', 'fact', 0.5, NULL, NULL, NULL, 235537751, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:j4ycaa1idwmcfsgjzqlr', '2026-12-20T00:00:08.000000008Z', '2026-12-20T00:00:08.000000008Z', 'ops', false, '{}', NULL, 'A restart cleared it', 'fact', 0.5, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 2513696819, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:l56ahl92mhy47m5yr9i0', '2026-12-20T00:00:18.000000018Z', '2026-12-20T00:00:18.000000018Z', NULL, false, '{}', NULL, 'A tie that has expired', 'task', 0.5, NULL, NULL, '2026-01-01T23:59:59.999999999Z', 3159025244, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:23mw2nuicj6u7qj23ayd', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:06.000000006Z', NULL, true, '{}', 'memory:c5uhsrmmtwwqbigv4223', 'ERR_4021 stalled the queue 🚨', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 4291639381, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:c3sns0gxz3jviug25li8', '2026-12-20T00:01:14.000000074Z', '2026-12-20T00:01:14.000000074Z', NULL, true, '{}', 'memory:3rqbs0pmxas8yoyvhh5j', 'Staging is restored from production on Sundays', 'fact', 0.5, NULL, NULL, NULL, 1104131031, NULL, 'staging refresh 東京', '{"my test rows vanished","nul  ''kept''"}', '{path:db/seeds/**,"command:make seed"}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory VALUES ('memory:e5bi9pegi0d6n86kjrdx', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:25.000000025Z', NULL, true, '{}', 'memory:c5uhsrmmtwwqbigv4223', 'ERR_4022 stalled the queue', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 4125470124, NULL, NULL, '{}', '{}', '{}');


--
-- Data for Name: mentions; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('adr:8ugjhu1byzmsf0b93wj6', 'entity:1t4is8uqjt8a23503sup');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('adr:zyjc83tt4qomjaxpucme', 'entity:1t4is8uqjt8a23503sup');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('skill:ba9kvqlc688ehw9tyxjt', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('episode:e41jrqx2db4p1aqzi86b', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('memory:j4ycaa1idwmcfsgjzqlr', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('memory:dg6h1v4nmk5v85etdbc5', 'entity:1t4is8uqjt8a23503sup');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions VALUES ('memory:e5bi9pegi0d6n86kjrdx', 'entity:at7nhpbhpriihqka4uxg');


--
-- Data for Name: relates_to; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to VALUES ('relates_to:eki0agpawv4hktjvjy23', '2026-12-20T00:00:59.000000059Z', '2026-12-20T00:01:00.000000060Z', NULL, false, '{"zz":1e+22,"a":-0.0,"none":null,"big":1180591620717411303424,"nested":{"b":[],"a":"\u0000"}}', 'entity:at7nhpbhpriihqka4uxg', 'entity:1t4is8uqjt8a23503sup', 'stored_in', 271415445, NULL);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to VALUES ('relates_to:r0xxwoww72413vmjz5tf', '2026-12-20T00:01:02.000000062Z', '2026-12-20T00:01:02.000000062Z', NULL, true, '{"duplicate":"entity:8f14xzq78n2pfle68evo","ends":["relates_to:eki0agpawv4hktjvjy23"],"name_mark":"509b1040","into":"entity:1t4is8uqjt8a23503sup"}', 'entity:1t4is8uqjt8a23503sup', 'entity:1t4is8uqjt8a23503sup', 'merge_note:r0xxwoww72413vmjz5tf', 45993115, NULL);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to VALUES ('relates_to:smtapqko2yrxnhajv53s', '2026-12-20T00:01:01.000000061Z', '2026-12-20T00:01:04.000000064Z', NULL, true, '{}', 'entity:9tr41unkd3e0t819esul', 'entity:at7nhpbhpriihqka4uxg', 'reads', 151046771, NULL);


--
-- Data for Name: schema_version; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version VALUES (1);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version VALUES (2);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version VALUES (3);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version VALUES (4);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version VALUES (5);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version VALUES (6);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version VALUES (7);
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version VALUES (8);


--
-- Data for Name: skill; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill VALUES ('skill:ba9kvqlc688ehw9tyxjt', '2026-12-20T00:00:45.000000045Z', '2026-12-20T00:00:46.000000046Z', NULL, false, '{}', NULL, 'deploy', 'Ship or undo', 'make canary', '{ci}', 'manual', 219472679, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill VALUES ('skill:iaictccwk2r5fs2c8g19', '2026-12-20T00:00:47.000000047Z', '2026-12-20T00:00:49.000000049Z', NULL, true, '{}', NULL, 'Deploy', 'Another skill', '''; --
\N', '{}', 'manual', 3804506396, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill VALUES ('skill:lick9qxx7olll46kmtuv', '2026-12-20T00:00:45.000000045Z', '2026-12-20T00:00:45.000000045Z', NULL, true, '{}', 'skill:ba9kvqlc688ehw9tyxjt', 'deploy', 'Ship it', 'make release', '{ci,Zeta}', 'manual', 2714834893, NULL, NULL, '{}', '{}', '{}');


--
-- Data for Name: usage; Type: TABLE DATA; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--



--
-- Data for Name: adr; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr VALUES ('adr:3lds7k6f6bl62640ygpf', '2026-12-20T00:00:50.000000050Z', '2026-12-20T00:00:51.000000051Z', NULL, false, '{}', NULL, 1, 'Use Kafka', 'Jobs get lost', 'Kafka for jobs', '', NULL, 'superseded', NULL, '{}', 'manual', '2026-12-20T00:00:50.000000050Z', 3346587048, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr VALUES ('adr:67jxbcs5f15ly4nz0v46', '2026-12-20T00:00:54.000000054Z', '2026-12-20T00:00:54.000000054Z', NULL, false, '{}', NULL, 4, 'After a gap', 'c', 'd', NULL, 'none', 'proposed', NULL, '{}', 'manual', '2026-12-20T00:00:54.000000054Z', 85371816, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr VALUES ('adr:8ugjhu1byzmsf0b93wj6', '2026-12-20T00:00:51.000000051Z', '2026-12-20T00:00:51.000000051Z', NULL, true, '{}', 'adr:zyjc83tt4qomjaxpucme', 2, 'Use an outbox', 'Kafka costs', 'A table', NULL, NULL, 'proposed', 'adr:3lds7k6f6bl62640ygpf', '{queue}', 'manual', '2026-12-20T00:00:51.000000051Z', 1004334373, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr VALUES ('adr:zyjc83tt4qomjaxpucme', '2026-12-20T00:00:51.000000051Z', '2026-12-20T00:00:55.000000055Z', NULL, false, '{}', NULL, 2, 'Use an outbox', 'Kafka costs', 'A table, polled', NULL, NULL, 'accepted', 'adr:3lds7k6f6bl62640ygpf', '{queue}', 'manual', '2026-12-20T00:00:55.000000055Z', 4284563425, NULL, 'message queue', '{}', '{}', '{}');


--
-- Data for Name: commit_log; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (1, '1245b1d7f46f4602825a8e4948a13ad5', '{entity:at7nhpbhpriihqka4uxg,episode:e41jrqx2db4p1aqzi86b}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (2, '36ed9508f05447ebbffd98b7d3e5c79b', '{episode:94elzz7p3ykv54svbi2o}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (3, '177528427ffd49219a8c9f7c1cd91de8', '{entity:1t4is8uqjt8a23503sup,memory:gtzynps2sorbbz9vogs9}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (4, 'b3a9fbc8851b42f8b7745eecc2585397', '{memory:c5uhsrmmtwwqbigv4223}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (5, 'c2fd92add54a4f9a888e14c514ed60ed', '{memory:j4ycaa1idwmcfsgjzqlr}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (6, 'fbebd0c06f50492bbaba97c16f8a8d95', '{memory:anpgd6shv3aafzfzyth9}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (7, 'a6cb9621ef5b4a0cbeb47d86be7d79e6', '{memory:2sixoulwck85l4l70oja}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (8, 'ed5b589c8de34ce38151da4fa0b36d73', '{memory:5b38ug59zsnmhypgdxkr}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (9, 'd06f14d4fc7b4227af4d70e3959ea05c', '{memory:l56ahl92mhy47m5yr9i0}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (10, '1bb625058a7343be85fe790db6c2aa8d', '{memory:dg6h1v4nmk5v85etdbc5,memory:gtzynps2sorbbz9vogs9}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (11, '3981aec434484e8a9ff658464b5b1748', '{memory:23mw2nuicj6u7qj23ayd,memory:c5uhsrmmtwwqbigv4223}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (12, 'eecc97fa7c174f868513c9a22126aeb0', '{memory:c5uhsrmmtwwqbigv4223,memory:e5bi9pegi0d6n86kjrdx}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (13, 'ef4c19ba4d2e4580911188bcccd8d5be', '{episode:94elzz7p3ykv54svbi2o}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (14, '820a0aaf649d4a67ae2de66c1dabcb75', '{memory:c5uhsrmmtwwqbigv4223}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (15, '5cffb8e8491f4734bf66e03a84391e09', '{memory:c5uhsrmmtwwqbigv4223}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (16, '4199ef520a0247578c66c385547bcfd1', '{memory:gtzynps2sorbbz9vogs9}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (17, 'f1987b6ca0194230a8fa01f39410ade3', '{skill:ba9kvqlc688ehw9tyxjt}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (18, 'aa8a78b502904bef936c6bd72c387cdf', '{skill:ba9kvqlc688ehw9tyxjt,skill:lick9qxx7olll46kmtuv}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (19, '331190e28bc247ffb566a35e0704d4b5', '{skill:iaictccwk2r5fs2c8g19}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (20, '25fbd14464334f88a20301ac42c4e4ab', '{skill:iaictccwk2r5fs2c8g19}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (21, '284c9f469e4a4d078d0faa882406e994', '{adr:3lds7k6f6bl62640ygpf}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (22, '2532c56b5ce74266bfec45200df8e210', '{adr:3lds7k6f6bl62640ygpf,adr:zyjc83tt4qomjaxpucme}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (23, '380048eb43cf496ea5c2bae7bdb224db', '{adr:ej3oowiatsxpy0irriou}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (24, 'c1f25a51537744b299f33ff11c558c25', '{adr:ej3oowiatsxpy0irriou}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (25, '7ed2c358166641918ba69282c91a14b4', '{adr:67jxbcs5f15ly4nz0v46}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (26, '7ed25565a5e84382972a31167a654be9', '{adr:8ugjhu1byzmsf0b93wj6,adr:zyjc83tt4qomjaxpucme}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (27, '278943d8b1e24c26ae164491701b8c7d', '{entity:8f14xzq78n2pfle68evo,relates_to:eki0agpawv4hktjvjy23}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (28, '4298d27e505a4856bc1087f62a96f8a3', '{relates_to:eki0agpawv4hktjvjy23}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (29, '28d91b0fa46440cd86eb63d077e260d5', '{entity:9tr41unkd3e0t819esul,relates_to:smtapqko2yrxnhajv53s}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (30, '97cf414598914d8db965b8248b003ad5', '{entity:1t4is8uqjt8a23503sup,entity:8f14xzq78n2pfle68evo,entity:9q4o09kgwtmaopo5v060,relates_to:eki0agpawv4hktjvjy23,relates_to:r0xxwoww72413vmjz5tf}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (31, '4b5b763d54e14f3bb91767574c2d87a0', '{relates_to:smtapqko2yrxnhajv53s}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (32, '146f4a61381a49e68f932c2f2240c149', '{memory:3rqbs0pmxas8yoyvhh5j}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (33, '94aaba0ef9a843328825fa11c93e5dc6', '{memory:3rqbs0pmxas8yoyvhh5j,memory:c3sns0gxz3jviug25li8}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (34, 'dd7d0ed980314dd7b9145f85ed964be7', '{adr:zyjc83tt4qomjaxpucme}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log VALUES (35, '0d37e73cae284946aa6bda5ea3c00897', '{memory:2sixoulwck85l4l70oja}');


--
-- Data for Name: embedding; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('entity:at7nhpbhpriihqka4uxg', 0, 'word-hashes', '[-131,-18,-169,-48,-88,66,-28,130,-127,-204,21,-115,-37,48,-21,222]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('episode:e41jrqx2db4p1aqzi86b', 0, 'word-hashes', '[-228,68,51,114,-275,79,7,192,-91,-89,-26,-13,8,143,-16,395]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('episode:94elzz7p3ykv54svbi2o', 0, 'word-hashes', '[128,-22,-23,3,-84,-131,114,-56,206,-327,25,-364,208,-198,-179,474]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:j4ycaa1idwmcfsgjzqlr', 0, 'word-hashes', '[-219,62,-206,-242,-203,116,-178,-226,124,23,-235,-100,133,143,140,237]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:anpgd6shv3aafzfzyth9', 0, 'word-hashes', '[-99,19,45,-225,-189,-115,-102,9,-20,-147,-134,-256,211,221,96,339]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:5b38ug59zsnmhypgdxkr', 0, 'word-hashes', '[-99,19,45,-225,-189,-115,-102,9,-20,-147,-134,-256,211,221,96,339]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:l56ahl92mhy47m5yr9i0', 0, 'word-hashes', '[-75,51,-78,-302,-319,-237,-83,28,22,-215,-209,-458,31,172,103,558]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:dg6h1v4nmk5v85etdbc5', 0, 'word-hashes', '[-217,91,-384,42,-145,-109,-11,114,-138,-174,-216,-94,-191,-79,147,-45]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:c5uhsrmmtwwqbigv4223', 0, 'word-hashes', '[-348,-224,-31,27,-53,-193,-75,-9,-34,-110,-75,-131,114,205,121,208]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('skill:ba9kvqlc688ehw9tyxjt', 0, 'word-hashes', '[26,-43,-70,220,-53,40,-187,-122,111,-332,102,-118,164,-5,61,167]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('skill:ba9kvqlc688ehw9tyxjt', 1, 'word-hashes', '[44,-201,-191,-267,-110,41,75,-44,79,-92,186,-51,65,288,-119,246]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('skill:iaictccwk2r5fs2c8g19', 0, 'word-hashes', '[-1,22,19,-120,-46,-111,-10,-80,-39,-414,-128,-323,81,-92,328,22]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('skill:iaictccwk2r5fs2c8g19', 1, 'word-hashes', '[-8,164,-85,-169,-373,-30,125,-70,-276,-316,-139,-125,158,105,-82,-11]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('adr:3lds7k6f6bl62640ygpf', 0, 'word-hashes', '[206,-163,476,-227,172,-168,-310,272,-53,-274,200,-107,222,307,485,-61]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('adr:67jxbcs5f15ly4nz0v46', 0, 'word-hashes', '[-18,-92,-40,-273,-245,-14,-245,22,-159,70,110,-106,70,-35,0,236]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('adr:67jxbcs5f15ly4nz0v46', 1, 'word-hashes', '[7,105,-42,37,-47,-3,-151,-95,103,-196,71,11,-95,15,40,118]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('entity:8f14xzq78n2pfle68evo', 0, 'word-hashes', '[-9,123,-175,-4,-223,-73,43,123,60,-228,0,-221,78,-33,74,81]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('entity:9tr41unkd3e0t819esul', 0, 'word-hashes', '[-147,-40,-51,-12,-45,-73,-173,12,51,-190,99,-185,-3,97,61,12]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('entity:1t4is8uqjt8a23503sup', 0, 'word-hashes', '[-114,118,-221,-74,-150,-50,272,-187,95,-101,-194,162,-10,-54,292,-64]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:3rqbs0pmxas8yoyvhh5j', 0, 'word-hashes', '[-182,-296,292,-104,133,-223,-632,-130,-6,87,-217,-64,-395,21,67,329]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:3rqbs0pmxas8yoyvhh5j', 1, 'word-hashes', '[-395,-72,3,-250,-35,-153,-366,120,-158,46,69,-61,16,-30,81,124]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:3rqbs0pmxas8yoyvhh5j', 2, 'word-hashes', '[-54,93,-54,75,-75,69,-309,-50,74,-293,0,-179,40,-38,53,295]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('adr:zyjc83tt4qomjaxpucme', 0, 'word-hashes', '[-43,-243,268,-7,-328,-389,81,-144,234,-463,40,58,448,-80,334,426]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('adr:zyjc83tt4qomjaxpucme', 1, 'word-hashes', '[-131,-18,-169,-48,-88,66,-28,130,-127,-204,21,-115,-37,48,-21,222]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('adr:zyjc83tt4qomjaxpucme', 2, 'word-hashes', '[-11,-43,-120,-46,37,-47,-71,144,-169,-138,73,-104,87,-54,78,145]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:2sixoulwck85l4l70oja', 0, 'word-hashes', '[-99,19,45,-225,-189,-115,-102,9,-20,-147,-134,-256,211,221,96,339]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:2sixoulwck85l4l70oja', 1, 'word-hashes', '[27,8,-182,66,-56,-106,-56,-14,7,2,79,-135,35,-193,222,259]');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding VALUES ('memory:2sixoulwck85l4l70oja', 2, 'word-hashes', '[-51,153,-23,2,-221,27,-83,31,24,-166,-71,-225,53,-2,-19,0]');


--
-- Data for Name: entity; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:at7nhpbhpriihqka4uxg', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Queue', 'concept', NULL, '{}', '{queue}', 1203635687, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:9tr41unkd3e0t819esul', '2026-12-20T00:01:01.000000061Z', '2026-12-20T00:01:01.000000061Z', NULL, false, '{}', NULL, 'Mailer', 'concept', NULL, '{}', '{mailer}', 873212808, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:1t4is8uqjt8a23503sup', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:01:02.000000062Z', NULL, false, '{}', NULL, 'Postgres', 'database', 'Holds the outbox', '{PG,PostgreSQL}', '{postgres,pg,postgresql}', 4161673382, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:9q4o09kgwtmaopo5v060', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:04.000000004Z', NULL, true, '{}', 'entity:1t4is8uqjt8a23503sup', 'Postgres', 'concept', NULL, '{}', '{postgres}', 3023406582, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity VALUES ('entity:8f14xzq78n2pfle68evo', '2026-12-20T00:00:59.000000059Z', '2026-12-20T00:00:59.000000059Z', NULL, true, '{}', 'entity:1t4is8uqjt8a23503sup', 'PG', 'concept', NULL, '{}', '{pg}', 3407444790, NULL, NULL, '{}', '{}', '{}');


--
-- Data for Name: episode; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode VALUES ('episode:e41jrqx2db4p1aqzi86b', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Outage', 'The queue stalled.', 'cli', '2026-12-14T09:00:00.123456789Z', 1588483698, NULL, NULL, '{}', '{}', NULL, NULL, '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode VALUES ('episode:94elzz7p3ykv54svbi2o', '2026-12-20T00:00:02.000000002Z', '2026-12-20T00:00:40.000000040Z', NULL, true, '{}', NULL, 'Review 東京', 'nul  kept', 'ide', '2026-12-20T00:00:02.000000002Z', 1136277918, NULL, NULL, '{}', '{}', NULL, NULL, '{}');


--
-- Data for Name: head; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.head VALUES (35, '0d37e73cae284946aa6bda5ea3c00897', 4);


--
-- Data for Name: lineage; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:memory:e5bi9pegi0d6n86kjrdx', '{"changed":1797724825000000025,"worded":1797724825000000025,"mentions":{"entity:at7nhpbhpriihqka4uxg":1}}', 1887097413);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:episode:94elzz7p3ykv54svbi2o', '{"changed":1797724840000000040,"worded":1797724802000000785,"earlier":[1797724802000000002],"since":1797724802000000002,"parts":{"standing":1797724840000000040}}', 3011196833);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:memory:c5uhsrmmtwwqbigv4223', '{"changed":1797724842000000042,"worded":1797724827000000027,"earlier":[1797724841000000041,1797724827000000027,1797724825000000025,1797724806000000006],"mentions":{"entity:at7nhpbhpriihqka4uxg":2},"since":1797724806000000006,"parts":{"content":1797724827000000027,"standing":1797724842000000042}}', 2679093256);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:memory:gtzynps2sorbbz9vogs9', '{"changed":1797724844000000044,"life":1,"said":["t36a9e29a0f79"]}', 148264804);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:skill:ba9kvqlc688ehw9tyxjt', '{"changed":1797724846000000046,"worded":1797724846000000046,"earlier":[1797724845000000045],"mentions":{"entity:at7nhpbhpriihqka4uxg":1},"since":1797724845000000045,"parts":{"content":1797724846000000046,"description":1797724846000000046,"tags":1797724846000000046}}', 1306645381);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:skill:iaictccwk2r5fs2c8g19', '{"changed":1797724849000000049,"worded":1797724847000000659,"earlier":[1797724847000000047],"since":1797724847000000047,"parts":{"standing":1797724849000000049}}', 3938692779);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:adr:3lds7k6f6bl62640ygpf', '{"changed":1797724851000000051,"worded":1797724850000000500,"earlier":[1797724850000000050],"since":1797724850000000050,"parts":{"status":1797724851000000051}}', 3391726575);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:adr:ej3oowiatsxpy0irriou', '{"changed":1797724853000000053,"life":1,"said":["tc3626a871dc1"]}', 3174494336);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:entity:1t4is8uqjt8a23503sup', '{"changed":1797724862000000062,"worded":1797724862000000062,"earlier":[1797724804000000004],"since":1797724804000000004,"parts":{"aliases":1797724862000000062,"entity_type":1797724862000000062,"summary":1797724862000000062}}', 2077451496);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:entity:8f14xzq78n2pfle68evo', '{"changed":1797724859000001186,"worded":1797724859000000375,"earlier":[1797724859000000059],"origin":"entity:8f14xzq78n2pfle68evo","since":1797724859000000059,"parts":{"standing":1797724859000001186}}', 773557290);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:relates_to:eki0agpawv4hktjvjy23', '{"changed":1797724860000001659,"worded":1797724859000000196,"earlier":[1797724860000000060,1797724859000000059],"since":1797724859000000059,"parts":{"ends":1797724859000001658}}', 974663894);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:relates_to:smtapqko2yrxnhajv53s', '{"changed":1797724864000000064,"worded":1797724861000000660,"earlier":[1797724861000000061],"since":1797724861000000061,"parts":{"standing":1797724864000000064}}', 3764053621);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:memory:3rqbs0pmxas8yoyvhh5j', '{"changed":1797724874000000074,"worded":1797724874000000746,"parts":{"cues":1797724875000000075}}', 2011900657);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:adr:zyjc83tt4qomjaxpucme', '{"changed":1797724855000000055,"worded":1797724855000000055,"earlier":[1797724851000000051],"mentions":{"entity:1t4is8uqjt8a23503sup":1},"since":1797724851000000051,"parts":{"decided_at":1797724855000000055,"decision":1797724855000000055,"status":1797724855000000055,"subject":1797724877000000077}}', 2671061658);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage VALUES ('lineage:memory:2sixoulwck85l4l70oja', '{"changed":1797724812000000012,"worded":1797724812000000139,"parts":{"cues":1797724880000000080,"subject":1797724880000000080}}', 3996415198);


--
-- Data for Name: memory; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:j4ycaa1idwmcfsgjzqlr', '2026-12-20T00:00:08.000000008Z', '2026-12-20T00:00:08.000000008Z', 'ops', false, '{}', NULL, 'A restart cleared it', 'fact', 0.5, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 2513696819, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:anpgd6shv3aafzfzyth9', '2026-12-20T00:00:10.000000010Z', '2026-12-20T00:00:10.000000010Z', NULL, false, '{}', NULL, 'A tie', 'task', 0.30000000000000004, NULL, NULL, NULL, 1947266026, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:5b38ug59zsnmhypgdxkr', '2026-12-20T00:00:14.000000014Z', '2026-12-20T00:00:14.000000014Z', NULL, false, '{}', NULL, 'A TIE', 'task', 0.30000000000000004, NULL, NULL, NULL, 2320631897, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:l56ahl92mhy47m5yr9i0', '2026-12-20T00:00:18.000000018Z', '2026-12-20T00:00:18.000000018Z', NULL, false, '{}', NULL, 'A tie that has expired', 'task', 0.5, NULL, NULL, '2026-01-01T23:59:59.999999999Z', 3159025244, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:dg6h1v4nmk5v85etdbc5', '2026-12-20T00:00:20.000000020Z', '2026-12-20T00:00:20.000000020Z', NULL, false, '{}', NULL, 'We run Postgres 16', 'fact', 0.5, NULL, NULL, NULL, 235537751, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:23mw2nuicj6u7qj23ayd', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:06.000000006Z', NULL, true, '{}', 'memory:c5uhsrmmtwwqbigv4223', 'ERR_4021 stalled the queue 🚨', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 4291639381, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:e5bi9pegi0d6n86kjrdx', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:25.000000025Z', NULL, true, '{}', 'memory:c5uhsrmmtwwqbigv4223', 'ERR_4022 stalled the queue', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 4125470124, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:c5uhsrmmtwwqbigv4223', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:42.000000042Z', NULL, false, '{}', NULL, 'ERR_4021 stalled the queue 🚨', 'fact', 1, 'episode:e41jrqx2db4p1aqzi86b', NULL, NULL, 2928879829, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:3rqbs0pmxas8yoyvhh5j', '2026-12-20T00:01:14.000000074Z', '2026-12-20T00:01:14.000000074Z', NULL, false, '{}', NULL, 'Staging is restored from production on Sundays', 'fact', 0.5, NULL, NULL, NULL, 56176173, NULL, 'staging refresh 東京', '{"when is it safe to seed"}', '{path:db/seeds/**,"command:make seed"}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:c3sns0gxz3jviug25li8', '2026-12-20T00:01:14.000000074Z', '2026-12-20T00:01:14.000000074Z', NULL, true, '{}', 'memory:3rqbs0pmxas8yoyvhh5j', 'Staging is restored from production on Sundays', 'fact', 0.5, NULL, NULL, NULL, 1104131031, NULL, 'staging refresh 東京', '{"my test rows vanished","nul  ''kept''"}', '{path:db/seeds/**,"command:make seed"}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory VALUES ('memory:2sixoulwck85l4l70oja', '2026-12-20T00:00:12.000000012Z', '2026-12-20T00:00:12.000000012Z', NULL, false, '{}', NULL, 'a tie', 'task', 0.30000000000000004, NULL, NULL, NULL, 1338791040, NULL, 'one', '{two,three}', '{}', '{}');


--
-- Data for Name: mentions; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('episode:e41jrqx2db4p1aqzi86b', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('memory:j4ycaa1idwmcfsgjzqlr', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('memory:dg6h1v4nmk5v85etdbc5', 'entity:1t4is8uqjt8a23503sup');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('memory:e5bi9pegi0d6n86kjrdx', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('skill:ba9kvqlc688ehw9tyxjt', 'entity:at7nhpbhpriihqka4uxg');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('adr:zyjc83tt4qomjaxpucme', 'entity:1t4is8uqjt8a23503sup');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions VALUES ('adr:8ugjhu1byzmsf0b93wj6', 'entity:1t4is8uqjt8a23503sup');


--
-- Data for Name: relates_to; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to VALUES ('relates_to:r0xxwoww72413vmjz5tf', '2026-12-20T00:01:02.000000062Z', '2026-12-20T00:01:02.000000062Z', NULL, true, '{"duplicate":"entity:8f14xzq78n2pfle68evo","ends":["relates_to:eki0agpawv4hktjvjy23"],"name_mark":"509b1040","into":"entity:1t4is8uqjt8a23503sup"}', 'entity:1t4is8uqjt8a23503sup', 'entity:1t4is8uqjt8a23503sup', 'merge_note:r0xxwoww72413vmjz5tf', 45993115, NULL);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to VALUES ('relates_to:eki0agpawv4hktjvjy23', '2026-12-20T00:00:59.000000059Z', '2026-12-20T00:01:00.000000060Z', NULL, false, '{"zz":1e+22,"a":-0.0,"none":null,"big":1180591620717411303424,"nested":{"b":[],"a":"\u0000"}}', 'entity:at7nhpbhpriihqka4uxg', 'entity:1t4is8uqjt8a23503sup', 'stored_in', 271415445, NULL);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to VALUES ('relates_to:smtapqko2yrxnhajv53s', '2026-12-20T00:01:01.000000061Z', '2026-12-20T00:01:04.000000064Z', NULL, true, '{}', 'entity:9tr41unkd3e0t819esul', 'entity:at7nhpbhpriihqka4uxg', 'reads', 151046771, NULL);


--
-- Data for Name: schema_version; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version VALUES (1);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version VALUES (2);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version VALUES (3);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version VALUES (4);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version VALUES (5);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version VALUES (6);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version VALUES (7);
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version VALUES (8);


--
-- Data for Name: skill; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill VALUES ('skill:ba9kvqlc688ehw9tyxjt', '2026-12-20T00:00:45.000000045Z', '2026-12-20T00:00:46.000000046Z', NULL, false, '{}', NULL, 'deploy', 'Ship or undo', 'make canary', '{ci}', 'manual', 219472679, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill VALUES ('skill:lick9qxx7olll46kmtuv', '2026-12-20T00:00:45.000000045Z', '2026-12-20T00:00:45.000000045Z', NULL, true, '{}', 'skill:ba9kvqlc688ehw9tyxjt', 'deploy', 'Ship it', 'make release', '{ci,Zeta}', 'manual', 2714834893, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill VALUES ('skill:iaictccwk2r5fs2c8g19', '2026-12-20T00:00:47.000000047Z', '2026-12-20T00:00:49.000000049Z', NULL, true, '{}', NULL, 'Deploy', 'Another skill', '''; --
\N', '{}', 'manual', 3804506396, NULL, NULL, '{}', '{}', '{}');


--
-- Data for Name: usage; Type: TABLE DATA; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--



--
-- Data for Name: audit; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit VALUES ('audit:dszj6qzo92ufpbv5gsro', '2026-12-20T00:00:20.000000020Z', 'release', 'added admin', 'dev', 3069465195);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit VALUES ('audit:z7zr8l0x14iwoy9waqz5', '2026-12-20T00:00:22.000000022Z', 'release', 'added workspace', 'main', 4131951278);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit VALUES ('audit:x3a70v65d31h0vg2ewpj', '2026-12-20T00:00:24.000000024Z', 'release', 'granted read-only', 'dev on main', 1641038413);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit VALUES ('audit:uqh8car4x1rymjsac1g1', '2026-12-20T00:00:26.000000026Z', 'release', 'issued key', 'mp_480affa3d0a3e917 to dev', 2546079072);


--
-- Data for Name: grant; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."grant" VALUES ('grant:5b335c399753f6ea03307681130c4165', '2026-12-20T00:00:23.000000023Z', 'user:ef260e9aa3c673af240d17a266048036', 'workspace:0d6e4079e36703ebd37c00722f5891d2', true, 3416937641);


--
-- Data for Name: head; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.head VALUES (4);


--
-- Data for Name: key; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.key VALUES ('key:480affa3d0a3e917', '2026-12-20T00:00:25.000000025Z', 'user:ef260e9aa3c673af240d17a266048036', '566a3b2f3bdde8f4a360fc10edcff8c2dd2ae33b0a1dc68ba6e503f6b3dce194', '', NULL, NULL, 3012951705);


--
-- Data for Name: library; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library VALUES ('memport_released_main_72cdf62935abb8a0561ac5aa81c4b886', 'main', NULL);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library VALUES ('memport_released_copy_d0f808d0d50e3490c2d9546f0e201165', 'copy', NULL);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library VALUES ('memport_released_repos_61710ff856df0022af7bbb0f264aa6d1', 'repos', NULL);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library VALUES ('memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d', 'workday', NULL);


--
-- Data for Name: schema_version; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version VALUES (1);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version VALUES (2);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version VALUES (3);
INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version VALUES (4);


--
-- Data for Name: sign_in; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--



--
-- Data for Name: ticket; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--



--
-- Data for Name: user; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."user" VALUES ('user:ef260e9aa3c673af240d17a266048036', '2026-12-20T00:00:19.000000019Z', 'dev', true, false, false, '$argon2id$v=19$m=65536,t=3,p=4$u2nR8WH3fXvvpiQhOTz5GA$V6vfRZePSfr42yi+LbPcFdbsBNzB0tbZNBTOsv2ODkQ', 508905910);


--
-- Data for Name: workspace; Type: TABLE DATA; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

INSERT INTO memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.workspace VALUES ('workspace:0d6e4079e36703ebd37c00722f5891d2', '2026-12-20T00:00:21.000000021Z', 'main', '', 1073825976);


--
-- Data for Name: adr; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.adr VALUES ('adr:kml0ssf6llc9r6783772', '2026-12-20T00:01:44.000000104Z', '2026-12-20T00:01:44.000000104Z', NULL, false, '{}', NULL, 1, 'Use ADRs', 'c', 'd', NULL, NULL, 'proposed', NULL, '{}', 'manual', '2026-12-20T00:01:44.000000104Z', 3670172547, 'example.com/acme/blog', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.adr VALUES ('adr:46bc4bjedaw0y4xow8xi', '2026-12-20T00:01:39.000000099Z', '2026-12-20T00:01:39.000000099Z', NULL, false, '{}', NULL, 1, 'Use ADRs', 'c', 'd', NULL, NULL, 'proposed', NULL, '{}', 'manual', '2026-12-20T00:01:39.000000099Z', 3386091558, 'example.com/acme/store', NULL, '{}', '{}', '{}');


--
-- Data for Name: commit_log; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (1, 'fe0ee736662c4d49b3bacba3c0b005b5', '{entity:8wm4eydorngi3quhzlv6,memory:ezm1izzkdordgbv5hbz3}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (2, '9e2193e8268445dcae10b7b59fac215f', '{skill:9b24lnu7o51f6afxcneq}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (3, 'b0f17ee8ee184f4dbcb78df6521fc0e6', '{adr:46bc4bjedaw0y4xow8xi}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (4, 'c1ac054673c7415e96dca10893697904', '{entity:c7vmvuscmoh5pxz0z1j9,relates_to:f744bd3qn9btpeoz5asd}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (5, '43ea30e9458b438db716d2903f238faa', '{memory:2dbn0le234kpiulm28vd}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (6, '48252aef00f14c5b82913d25478ea0f3', '{skill:xq9z4zt63kfnsdmub3xl}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (7, 'fa1ef3fd97b54b5dab3ba89021a7ddc7', '{adr:kml0ssf6llc9r6783772}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (8, 'defd0fcdfcbc4621ac3ec13e3b59801c', '{relates_to:esu92z0n7xoq9tgfyu6g}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (9, '2161839a4b304bfb9de7d8550e08dcdf', '{entity:k6v56pyt82039jh01sro,memory:o0bdtjdjwscc4xg5an4z}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (10, '889d1c69fc7f46ba89ecb41bd9fac7db', '{memory:52vb4qgkyaek508tutst}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (11, '68bf6a392f534a429877e7ab0555a07a', '{skill:38owlksvt9fw90uno76y}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (12, 'f1aed69602f8496a91cd1ef8368be566', '{entity:k6v56pyt82039jh01sro,memory:o0bdtjdjwscc4xg5an4z}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (13, 'ac6c5fb94061419291d1bef1dee92395', '{adr:46bc4bjedaw0y4xow8xi,entity:199665f3f09680be7f8b,entity:8wm4eydorngi3quhzlv6,entity:c7vmvuscmoh5pxz0z1j9,memory:ezm1izzkdordgbv5hbz3,relates_to:f744bd3qn9btpeoz5asd,skill:9b24lnu7o51f6afxcneq}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (14, '5255d47cce0d4d3d80fdf21be8914ff7', '{skill:674nq2n0rmqemoagj4vk,skill:xq9z4zt63kfnsdmub3xl}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (15, 'db440d271828409790792f034b4644d3', '{skill:9js0yp1rzr8zde8iajr8,skill:xq9z4zt63kfnsdmub3xl}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log VALUES (16, 'b3748f0f035d410ba1c09f2f719560cd', '{skill:xq9z4zt63kfnsdmub3xl}');


--
-- Data for Name: embedding; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('entity:8wm4eydorngi3quhzlv6', 0, 'word-hashes', '[-131,-18,-169,-48,-88,66,-28,130,-127,-204,21,-115,-37,48,-21,222]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('memory:ezm1izzkdordgbv5hbz3', 0, 'word-hashes', '[52,-155,90,-14,21,-202,5,-151,173,-25,-228,-227,128,74,224,111]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('skill:9b24lnu7o51f6afxcneq', 0, 'word-hashes', '[18,-1,-136,-55,-183,90,-19,-190,169,-211,-184,-30,-16,136,176,176]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('skill:9b24lnu7o51f6afxcneq', 1, 'word-hashes', '[-35,-70,-197,-97,7,-33,47,42,85,-91,2,-12,-69,100,32,160]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('adr:46bc4bjedaw0y4xow8xi', 0, 'word-hashes', '[-119,131,48,-48,-142,99,-100,-209,-227,49,98,220,84,-232,174,68]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('entity:c7vmvuscmoh5pxz0z1j9', 0, 'word-hashes', '[-9,123,-175,-4,-223,-73,43,123,60,-228,0,-221,78,-33,74,81]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('memory:2dbn0le234kpiulm28vd', 0, 'word-hashes', '[52,-155,90,-14,21,-202,5,-151,173,-25,-228,-227,128,74,224,111]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('adr:kml0ssf6llc9r6783772', 0, 'word-hashes', '[-119,131,48,-48,-142,99,-100,-209,-227,49,98,220,84,-232,174,68]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('entity:k6v56pyt82039jh01sro', 0, 'word-hashes', '[-80,-49,-14,54,-103,51,10,-63,0,-19,39,-226,-63,-55,19,177]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('memory:o0bdtjdjwscc4xg5an4z', 0, 'word-hashes', '[-199,-197,60,50,-245,119,-110,-114,-10,-171,5,-224,-134,-133,156,-48]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('memory:52vb4qgkyaek508tutst', 0, 'word-hashes', '[-139,149,-9,-214,-109,-50,-103,-22,-47,-245,-112,-102,68,-68,-154,55]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('skill:38owlksvt9fw90uno76y', 0, 'word-hashes', '[-125,-286,-34,-83,-39,-41,182,-45,53,-287,-25,14,213,40,228,19]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('skill:38owlksvt9fw90uno76y', 1, 'word-hashes', '[-11,-64,-19,-78,-3,62,-59,-7,-38,-119,125,-220,22,-107,102,178]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('skill:xq9z4zt63kfnsdmub3xl', 0, 'word-hashes', '[18,-1,-136,-55,-183,90,-19,-190,169,-211,-184,-30,-16,136,176,176]');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding VALUES ('skill:xq9z4zt63kfnsdmub3xl', 1, 'word-hashes', '[-35,-70,-197,-97,7,-33,47,42,85,-91,2,-12,-69,100,32,160]');


--
-- Data for Name: entity; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.entity VALUES ('entity:k6v56pyt82039jh01sro', '2026-12-20T00:01:47.000000107Z', '2026-12-20T00:01:47.000000107Z', NULL, false, '{}', NULL, 'Globex', 'concept', NULL, '{}', '{globex}', 3390720761, 'example.com/acme/blog', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.entity VALUES ('entity:8wm4eydorngi3quhzlv6', '2026-12-20T00:01:37.000000097Z', '2026-12-20T00:01:37.000000097Z', NULL, false, '{}', NULL, 'Queue', 'concept', NULL, '{}', '{queue}', 2262200473, 'example.com/acme/store', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.entity VALUES ('entity:c7vmvuscmoh5pxz0z1j9', '2026-12-20T00:01:40.000000100Z', '2026-12-20T00:01:40.000000100Z', NULL, false, '{}', NULL, 'PG', 'concept', NULL, '{}', '{pg}', 117077796, 'example.com/acme/store', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.entity VALUES ('entity:199665f3f09680be7f8b', '2026-12-20T00:02:07.000000127Z', '2026-12-20T00:02:07.000000127Z', NULL, true, '{"chosen":false}', NULL, 'example.com/acme/shop', 'former project name', NULL, '{}', '{example.com/acme/shop}', 4231086808, 'example.com/acme/store', NULL, '{}', '{}', '{}');


--
-- Data for Name: episode; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--



--
-- Data for Name: head; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.head VALUES (16, 'b3748f0f035d410ba1c09f2f719560cd', 0);


--
-- Data for Name: lineage; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.lineage VALUES ('lineage:memory:o0bdtjdjwscc4xg5an4z', '{"changed":1797724907000000107,"worded":1797724907000000175,"mentions":{"entity:k6v56pyt82039jh01sro":1},"parts":{"project":1797724925000000125}}', 1039539600);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.lineage VALUES ('lineage:entity:k6v56pyt82039jh01sro', '{"changed":1797724907000000107,"worded":1797724907000000906,"parts":{"project":1797724925000000125}}', 106913831);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.lineage VALUES ('lineage:entity:8wm4eydorngi3quhzlv6', '{"changed":1797724897000000097,"worded":1797724897000000554,"parts":{"project":1797724897000030097}}', 2984071642);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.lineage VALUES ('lineage:entity:c7vmvuscmoh5pxz0z1j9', '{"changed":1797724900000000100,"worded":1797724900000000416,"parts":{"project":1797724900000027100}}', 1976859416);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.lineage VALUES ('lineage:skill:9b24lnu7o51f6afxcneq', '{"changed":1797724898000000098,"worded":1797724898000000924,"parts":{"project":1797724898000029098}}', 4036288926);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.lineage VALUES ('lineage:memory:ezm1izzkdordgbv5hbz3', '{"changed":1797724897000000097,"worded":1797724897000000631,"mentions":{"entity:8wm4eydorngi3quhzlv6":1},"parts":{"project":1797724897000030097}}', 4011166983);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.lineage VALUES ('lineage:adr:46bc4bjedaw0y4xow8xi', '{"changed":1797724899000000099,"worded":1797724899000000235,"parts":{"project":1797724899000028099}}', 2843826722);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.lineage VALUES ('lineage:relates_to:f744bd3qn9btpeoz5asd', '{"changed":1797724900000000100,"worded":1797724900000000384,"parts":{"project":1797724900000027100}}', 3590542684);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.lineage VALUES ('lineage:skill:9js0yp1rzr8zde8iajr8', '{"changed":1797724931000000131,"worded":1797724931000000131}', 2926421599);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.lineage VALUES ('lineage:skill:xq9z4zt63kfnsdmub3xl', '{"changed":1797724933000000133,"worded":1797724932000000132,"earlier":[1797724932000000132,1797724931000000131,1797724903000000103],"since":1797724903000000103,"parts":{"content":1797724932000000132,"standing":1797724933000000133}}', 1634111522);


--
-- Data for Name: memory; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.memory VALUES ('memory:2dbn0le234kpiulm28vd', '2026-12-20T00:01:42.000000102Z', '2026-12-20T00:01:42.000000102Z', NULL, false, '{}', NULL, 'Deploy on Fridays', 'fact', 0.5, NULL, NULL, NULL, 768443582, 'example.com/acme/blog', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.memory VALUES ('memory:52vb4qgkyaek508tutst', '2026-12-20T00:01:49.000000109Z', '2026-12-20T00:01:49.000000109Z', NULL, false, '{}', NULL, 'Be brief', 'preference', 0.5, NULL, NULL, NULL, 3881742689, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.memory VALUES ('memory:o0bdtjdjwscc4xg5an4z', '2026-12-20T00:01:47.000000107Z', '2026-12-20T00:01:47.000000107Z', NULL, false, '{}', NULL, 'Globex pays late', 'fact', 0.5, NULL, NULL, NULL, 3612872356, 'example.com/acme/blog', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.memory VALUES ('memory:ezm1izzkdordgbv5hbz3', '2026-12-20T00:01:37.000000097Z', '2026-12-20T00:01:37.000000097Z', NULL, false, '{}', NULL, 'Deploy on Fridays', 'fact', 0.5, NULL, NULL, NULL, 3308201933, 'example.com/acme/store', NULL, '{}', '{}', '{}');


--
-- Data for Name: mentions; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.mentions VALUES ('memory:ezm1izzkdordgbv5hbz3', 'entity:8wm4eydorngi3quhzlv6');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.mentions VALUES ('memory:2dbn0le234kpiulm28vd', 'entity:8wm4eydorngi3quhzlv6');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.mentions VALUES ('memory:o0bdtjdjwscc4xg5an4z', 'entity:k6v56pyt82039jh01sro');


--
-- Data for Name: relates_to; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.relates_to VALUES ('relates_to:esu92z0n7xoq9tgfyu6g', '2026-12-20T00:01:45.000000105Z', '2026-12-20T00:01:45.000000105Z', NULL, false, '{}', 'entity:8wm4eydorngi3quhzlv6', 'entity:c7vmvuscmoh5pxz0z1j9', 'in', 706577448, 'example.com/acme/blog');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.relates_to VALUES ('relates_to:f744bd3qn9btpeoz5asd', '2026-12-20T00:01:40.000000100Z', '2026-12-20T00:01:40.000000100Z', NULL, false, '{}', 'entity:8wm4eydorngi3quhzlv6', 'entity:c7vmvuscmoh5pxz0z1j9', 'in', 453573450, 'example.com/acme/store');


--
-- Data for Name: schema_version; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.schema_version VALUES (1);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.schema_version VALUES (2);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.schema_version VALUES (3);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.schema_version VALUES (4);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.schema_version VALUES (5);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.schema_version VALUES (6);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.schema_version VALUES (7);
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.schema_version VALUES (8);


--
-- Data for Name: skill; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.skill VALUES ('skill:38owlksvt9fw90uno76y', '2026-12-20T00:01:50.000000110Z', '2026-12-20T00:01:50.000000110Z', NULL, false, '{}', NULL, 'deploy', 'In general', 'push', '{}', 'manual', 2765423625, NULL, NULL, '{}', '{}', '{}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.skill VALUES ('skill:9b24lnu7o51f6afxcneq', '2026-12-20T00:01:38.000000098Z', '2026-12-20T00:01:38.000000098Z', NULL, false, '{}', NULL, 'deploy', 'Ship it', 'make', '{}', 'manual', 1626303385, 'example.com/acme/store', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.skill VALUES ('skill:674nq2n0rmqemoagj4vk', '2026-12-20T00:01:43.000000103Z', '2026-12-20T00:01:43.000000103Z', NULL, true, '{}', 'skill:xq9z4zt63kfnsdmub3xl', 'deploy', 'Ship it', 'make', '{}', 'manual', 2026986371, 'example.com/acme/blog', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.skill VALUES ('skill:9js0yp1rzr8zde8iajr8', '2026-12-20T00:01:43.000000103Z', '2026-12-20T00:02:11.000000131Z', NULL, true, '{}', 'skill:xq9z4zt63kfnsdmub3xl', 'deploy', 'Ship it', 'make release', '{}', 'manual', 3773743161, 'example.com/acme/blog', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.skill VALUES ('skill:xq9z4zt63kfnsdmub3xl', '2026-12-20T00:01:43.000000103Z', '2026-12-20T00:02:13.000000133Z', NULL, true, '{}', NULL, 'deploy', 'Ship it', 'make', '{}', 'manual', 1222881594, 'example.com/acme/blog', NULL, '{}', '{}', '{}');


--
-- Data for Name: usage; Type: TABLE DATA; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--



--
-- Data for Name: adr; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--



--
-- Data for Name: commit_log; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (1, '56317a64831f434ba085eefea766ae5b', '{entity:baqln6suiales9yg6206,memory:88cd40ylvvufpo098tqj}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (2, '6f969a09cb0d4f7e8123f1df3e123827', '{entity:0rhlzf6j6l8zssxvlhs7,memory:12m98f1zqtr7s3m56qu7}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (3, '2fe12be0d86642acaee37c9492a49fbc', '{entity:wc306g0cxji5ds4ih5pz,relates_to:bngyc8a0aj3fgynb9fbm}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (4, 'ab95b909754d47a090b801a42750b602', '{entity:0rhlzf6j6l8zssxvlhs7,entity:baqln6suiales9yg6206,entity:w0embq10615zrixldq5e,memory:88cd40ylvvufpo098tqj,relates_to:bngyc8a0aj3fgynb9fbm,relates_to:vosf8jvpaufcbfdws979}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (5, '95e7cd683c5d438fb16ff30e57797f66', '{skill:iqjvw2zjpsaboe0idgih}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (6, '6f29e862c8de49b88e5d3c2775c0df17', '{adr:sqlxh680psubpsgd2ns7}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (7, '1749e43fadb24eb88f2c22c06a411680', '{adr:sqlxh680psubpsgd2ns7,entity:vk9naydl4yaqorhvckn7}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (8, 'e095e94f3f9a4107901facb3bb19e026', '{episode:cccccccccccccccccccc,episode:tttttttttttttttttttt}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (9, 'dd405fd8341c4bb59d553827787a3fd1', '{memory:c1guoq1oeec4x8yax10r}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (10, 'b1cc732f5509466985126d28999d8235', '{memory:mq2jsr8274kirjpy7v3d}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (11, 'b5964b8e1d994d69a49e249f55d79fb2', '{entity:mnekyfrvnrhstvwnxgbb}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (12, '6010a38596f94caab57bbbcdba357cb4', '{memory:m9fpcd69xekiyypset81}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (13, '1cb4f20600704635873f4aa8e2e33c78', '{memory:m9fpcd69xekiyypset81}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log VALUES (14, 'b8d0bcebeb4448fbaaf1142170076c1f', '{entity:0rhlzf6j6l8zssxvlhs7,entity:199665f3f09680be7f8b,entity:baqln6suiales9yg6206,entity:mnekyfrvnrhstvwnxgbb,entity:vk9naydl4yaqorhvckn7,entity:w0embq10615zrixldq5e,entity:wc306g0cxji5ds4ih5pz,episode:cccccccccccccccccccc,episode:tttttttttttttttttttt,memory:12m98f1zqtr7s3m56qu7,memory:88cd40ylvvufpo098tqj,memory:c1guoq1oeec4x8yax10r,memory:mq2jsr8274kirjpy7v3d,relates_to:bngyc8a0aj3fgynb9fbm,relates_to:vosf8jvpaufcbfdws979,skill:iqjvw2zjpsaboe0idgih}');


--
-- Data for Name: embedding; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('entity:baqln6suiales9yg6206', 0, 'word-hashes', '[-9,123,-175,-4,-223,-73,43,123,60,-228,0,-221,78,-33,74,81]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('memory:88cd40ylvvufpo098tqj', 0, 'word-hashes', '[-140,-59,165,-174,-29,-199,-590,-105,-59,-13,-181,-53,-281,180,53,326]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('memory:88cd40ylvvufpo098tqj', 1, 'word-hashes', '[60,305,109,-129,-200,-196,-11,-60,-129,-285,96,-456,-57,130,-50,193]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('memory:88cd40ylvvufpo098tqj', 2, 'word-hashes', '[77,134,-35,-28,-48,0,-206,34,-41,-51,-81,-223,-7,-22,111,190]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('memory:12m98f1zqtr7s3m56qu7', 0, 'word-hashes', '[-211,141,50,-165,24,-40,240,-138,-229,-199,-125,-234,13,47,4,155]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('entity:wc306g0cxji5ds4ih5pz', 0, 'word-hashes', '[73,133,-233,-37,-81,-83,-56,-56,-55,-95,91,-178,-82,-83,166,162]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('entity:0rhlzf6j6l8zssxvlhs7', 0, 'word-hashes', '[-33,31,-297,79,-346,-43,83,65,-39,-223,6,-141,-35,-111,201,22]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('skill:iqjvw2zjpsaboe0idgih', 0, 'word-hashes', '[18,-1,-136,-55,-183,90,-19,-190,169,-211,-184,-30,-16,136,176,176]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('skill:iqjvw2zjpsaboe0idgih', 1, 'word-hashes', '[-35,-70,-197,-97,7,-33,47,42,85,-91,2,-12,-69,100,32,160]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('episode:tttttttttttttttttttt', 0, 'word-hashes', '[-262,-8,64,170,-21,67,114,58,-8,-419,-117,119,72,-10,11,276]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('episode:cccccccccccccccccccc', 0, 'word-hashes', '[20,26,-25,-171,228,7,-22,-58,10,-299,-227,-100,178,-138,-199,163]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('memory:c1guoq1oeec4x8yax10r', 0, 'word-hashes', '[125,-249,78,-33,-120,-227,-105,-141,181,167,-344,-152,80,-139,-90,473]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('memory:mq2jsr8274kirjpy7v3d', 0, 'word-hashes', '[-51,-44,-5,8,-147,20,-265,-152,215,58,-418,-291,57,-148,-114,489]');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding VALUES ('memory:m9fpcd69xekiyypset81', 0, 'word-hashes', '[62,-176,-259,-60,-85,91,123,47,-10,-170,81,-261,-306,139,270,124]');


--
-- Data for Name: entity; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.entity VALUES ('entity:0rhlzf6j6l8zssxvlhs7', '2026-12-20T00:00:03.000000003Z', '2026-12-20T00:00:05.000000005Z', NULL, false, '{}', NULL, 'Postgres', 'concept', NULL, '{pg}', '{postgres,pg}', 3649686332, 'example.com/acme/store', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.entity VALUES ('entity:mnekyfrvnrhstvwnxgbb', '2026-12-20T00:00:14.000000014Z', '2026-12-20T00:00:14.000000014Z', NULL, true, '{"dismissed":true}', NULL, 'mnekyfrvnrhstvwnxgbb', 'dismissed finding', NULL, '{}', '{mnekyfrvnrhstvwnxgbb}', 2858666173, 'example.com/acme/store', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.entity VALUES ('entity:vk9naydl4yaqorhvckn7', '2026-12-20T00:00:08.000000008Z', '2026-12-20T00:00:08.000000008Z', NULL, true, '{"last":1}', NULL, 'example.com/acme/shop', 'spent ADR numbers', NULL, '{}', '{example.com/acme/shop}', 3770983153, 'example.com/acme/store', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.entity VALUES ('entity:wc306g0cxji5ds4ih5pz', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:04.000000004Z', NULL, false, '{}', NULL, 'disk', 'concept', NULL, '{}', '{disk}', 209916250, 'example.com/acme/store', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.entity VALUES ('entity:baqln6suiales9yg6206', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, true, '{}', 'entity:0rhlzf6j6l8zssxvlhs7', 'pg', 'concept', NULL, '{}', '{pg}', 2548458917, 'example.com/acme/store', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.entity VALUES ('entity:w0embq10615zrixldq5e', '2026-12-20T00:00:03.000000003Z', '2026-12-20T00:00:03.000000003Z', NULL, true, '{}', 'entity:0rhlzf6j6l8zssxvlhs7', 'Postgres', 'concept', NULL, '{}', '{postgres}', 2858755376, 'example.com/acme/store', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.entity VALUES ('entity:199665f3f09680be7f8b', '2026-12-20T00:00:18.000000018Z', '2026-12-20T00:00:18.000000018Z', NULL, true, '{"chosen":true}', NULL, 'example.com/acme/shop', 'former project name', NULL, '{}', '{example.com/acme/shop}', 1133101274, 'example.com/acme/store', NULL, '{}', '{}', '{}');


--
-- Data for Name: episode; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.episode VALUES ('episode:cccccccccccccccccccc', '2026-12-20T00:00:09.000000009Z', '2026-12-20T00:00:09.000000009Z', NULL, false, '{}', NULL, 'Tuning', 'Asked: why slow?', 'conversation:codex', '2020-01-01T00:00:00.000000000Z', 595269257, 'example.com/acme/store', NULL, '{}', '{}', NULL, NULL, '{}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.episode VALUES ('episode:tttttttttttttttttttt', '2026-12-20T00:00:09.000000009Z', '2026-12-20T00:00:09.000000009Z', NULL, false, '{"imported_from":{"said":"4febaf091028fc73","text":"4febaf091028fc73"}}', NULL, 'Turn 2', 'Asked: and the cache?', 'conversation:codex', '2020-01-01T00:00:00.000000000Z', 2953695805, 'example.com/acme/store', NULL, '{}', '{}', 'episode:cccccccccccccccccccc', 2, '{}');


--
-- Data for Name: head; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.head VALUES (14, 'b8d0bcebeb4448fbaaf1142170076c1f', 0);


--
-- Data for Name: lineage; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:adr:sqlxh680psubpsgd2ns7', '{"changed":1797724808000000008,"life":1,"said":["h78aece2064f4","tbd5c41961333"]}', 3687895185);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:memory:m9fpcd69xekiyypset81', '{"changed":1797724816000001132,"worded":1797724816000000060,"earlier":[1797724816000000016],"since":1797724816000000016,"parts":{"stopped_in":1797724816000001132}}', 1782975840);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:entity:w0embq10615zrixldq5e', '{"changed":1797724803000000003,"worded":1797724803000000683,"parts":{"project":1797724803000015003}}', 4138505674);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:entity:baqln6suiales9yg6206', '{"changed":1797724801000001741,"worded":1797724801000000863,"earlier":[1797724801000000001],"origin":"entity:baqln6suiales9yg6206","since":1797724801000000001,"parts":{"project":1797724801000017001,"standing":1797724801000001741}}', 2577741383);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:memory:12m98f1zqtr7s3m56qu7', '{"changed":1797724803000000003,"worded":1797724803000000808,"mentions":{"entity:0rhlzf6j6l8zssxvlhs7":1},"parts":{"project":1797724803000015003}}', 557224926);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:memory:c1guoq1oeec4x8yax10r', '{"changed":1797724811000000011,"worded":1797724811000000126,"parts":{"project":1797724811000007011}}', 1373583234);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:memory:mq2jsr8274kirjpy7v3d', '{"changed":1797724813000000013,"worded":1797724813000000528,"parts":{"project":1797724813000005013}}', 3992860742);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:skill:iqjvw2zjpsaboe0idgih', '{"changed":1797724806000000006,"worded":1797724806000000455,"parts":{"project":1797724806000012006}}', 1504458351);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:relates_to:vosf8jvpaufcbfdws979', '{"changed":1797724805000000005,"worded":1797724805000000167,"parts":{"project":1797724805000013005}}', 2603001598);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:entity:0rhlzf6j6l8zssxvlhs7', '{"changed":1797724805000000005,"worded":1797724805000000005,"earlier":[1797724803000000003],"since":1797724803000000003,"parts":{"aliases":1797724805000000005,"project":1797724803000015003}}', 1093652019);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:entity:wc306g0cxji5ds4ih5pz', '{"changed":1797724804000000004,"worded":1797724804000000649,"parts":{"project":1797724804000014004}}', 2287043460);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:episode:tttttttttttttttttttt', '{"changed":1797724809000000009,"worded":1797724809000000611,"parts":{"project":1797724809000009009}}', 3488601065);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:memory:88cd40ylvvufpo098tqj', '{"changed":1797724801000000001,"worded":1797724801000000789,"mentions":{"entity:0rhlzf6j6l8zssxvlhs7":1},"parts":{"project":1797724801000017001}}', 2950841643);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:relates_to:bngyc8a0aj3fgynb9fbm', '{"changed":1797724804000001848,"worded":1797724804000000017,"earlier":[1797724804000000004],"since":1797724804000000004,"parts":{"ends":1797724804000001848,"project":1797724804000014004}}', 2080854202);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:entity:vk9naydl4yaqorhvckn7', '{"changed":1797724808000000008,"worded":1797724808000000086,"parts":{"project":1797724808000010008}}', 4000293736);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:episode:cccccccccccccccccccc', '{"changed":1797724809000000009,"worded":1797724809000000995,"parts":{"project":1797724809000009009}}', 1023357029);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage VALUES ('lineage:entity:mnekyfrvnrhstvwnxgbb', '{"changed":1797724814000000014,"worded":1797724814000000912,"parts":{"project":1797724814000004014}}', 4095652034);


--
-- Data for Name: memory; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.memory VALUES ('memory:m9fpcd69xekiyypset81', '2026-12-20T00:00:16.000000016Z', '2026-12-20T00:00:16.000000016Z', NULL, false, '{}', NULL, 'Indent with tabs', 'preference', 0.5, NULL, NULL, NULL, 3297354754, NULL, NULL, '{}', '{}', '{example.com/acme/shop}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.memory VALUES ('memory:12m98f1zqtr7s3m56qu7', '2026-12-20T00:00:03.000000003Z', '2026-12-20T00:00:03.000000003Z', NULL, false, '{}', NULL, 'Backups run nightly', 'fact', 0.5, NULL, NULL, NULL, 3715545432, 'example.com/acme/store', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.memory VALUES ('memory:88cd40ylvvufpo098tqj', '2026-12-20T00:00:01.000000001Z', '2026-12-20T00:00:01.000000001Z', NULL, false, '{}', NULL, 'Staging is restored on Sundays', 'fact', 0.5, NULL, NULL, NULL, 1990824206, 'example.com/acme/store', 'seeding', '{"my rows vanished"}', '{"command:make seed"}', '{}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.memory VALUES ('memory:c1guoq1oeec4x8yax10r', '2026-12-20T00:00:11.000000011Z', '2026-12-20T00:00:11.000000011Z', NULL, false, '{}', NULL, 'Invoices go out on Fridays', 'fact', 0.5, NULL, NULL, NULL, 3064737705, 'example.com/acme/store', NULL, '{}', '{}', '{}');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.memory VALUES ('memory:mq2jsr8274kirjpy7v3d', '2026-12-20T00:00:13.000000013Z', '2026-12-20T00:00:13.000000013Z', NULL, false, '{}', NULL, 'Invoices go out on fridays.', 'fact', 0.5, NULL, NULL, NULL, 1745891363, 'example.com/acme/store', NULL, '{}', '{}', '{}');


--
-- Data for Name: mentions; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.mentions VALUES ('memory:12m98f1zqtr7s3m56qu7', 'entity:0rhlzf6j6l8zssxvlhs7');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.mentions VALUES ('memory:88cd40ylvvufpo098tqj', 'entity:0rhlzf6j6l8zssxvlhs7');


--
-- Data for Name: relates_to; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.relates_to VALUES ('relates_to:bngyc8a0aj3fgynb9fbm', '2026-12-20T00:00:04.000000004Z', '2026-12-20T00:00:04.000000004Z', NULL, false, '{}', 'entity:0rhlzf6j6l8zssxvlhs7', 'entity:wc306g0cxji5ds4ih5pz', 'needs', 2289439231, 'example.com/acme/store');
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.relates_to VALUES ('relates_to:vosf8jvpaufcbfdws979', '2026-12-20T00:00:05.000000005Z', '2026-12-20T00:00:05.000000005Z', NULL, true, '{"duplicate":"entity:baqln6suiales9yg6206","mentions":{"memory:88cd40ylvvufpo098tqj":"duplicate"},"starts":["relates_to:bngyc8a0aj3fgynb9fbm"],"name_mark":"e5fd3adb","into":"entity:0rhlzf6j6l8zssxvlhs7"}', 'entity:0rhlzf6j6l8zssxvlhs7', 'entity:0rhlzf6j6l8zssxvlhs7', 'merge_note:vosf8jvpaufcbfdws979', 800351251, 'example.com/acme/store');


--
-- Data for Name: schema_version; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.schema_version VALUES (1);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.schema_version VALUES (2);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.schema_version VALUES (3);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.schema_version VALUES (4);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.schema_version VALUES (5);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.schema_version VALUES (6);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.schema_version VALUES (7);
INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.schema_version VALUES (8);


--
-- Data for Name: skill; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

INSERT INTO memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.skill VALUES ('skill:iqjvw2zjpsaboe0idgih', '2026-12-20T00:00:06.000000006Z', '2026-12-20T00:00:06.000000006Z', NULL, false, '{"allowed-tools":["Read","Bash"],"disable-model-invocation":"true","version":"1.10","memport_layout":[["name",""],["description",""],["allowed-tools","allowed-tools: [_, _]"],["","# By hand only."],["disable-model-invocation","disable-model-invocation: _"],["version","version: \"_\""]]}', NULL, 'deploy', 'Ship it', 'make', '{}', 'manual', 604519508, 'example.com/acme/store', NULL, '{}', '{}', '{}');


--
-- Data for Name: usage; Type: TABLE DATA; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--



--
-- Name: adr adr_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr
    ADD CONSTRAINT adr_pkey PRIMARY KEY (id);


--
-- Name: commit_log commit_log_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.commit_log
    ADD CONSTRAINT commit_log_pkey PRIMARY KEY (revision);


--
-- Name: embedding embedding_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.embedding
    ADD CONSTRAINT embedding_pkey PRIMARY KEY (record_id, passage);


--
-- Name: entity entity_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity
    ADD CONSTRAINT entity_pkey PRIMARY KEY (id);


--
-- Name: episode episode_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode
    ADD CONSTRAINT episode_pkey PRIMARY KEY (id);


--
-- Name: lineage lineage_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.lineage
    ADD CONSTRAINT lineage_pkey PRIMARY KEY (id);


--
-- Name: memory memory_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory
    ADD CONSTRAINT memory_pkey PRIMARY KEY (id);


--
-- Name: mentions mentions_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions
    ADD CONSTRAINT mentions_pkey PRIMARY KEY (record_id, entity_id);


--
-- Name: relates_to relates_to_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to
    ADD CONSTRAINT relates_to_pkey PRIMARY KEY (id);


--
-- Name: schema_version schema_version_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (version);


--
-- Name: skill skill_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill
    ADD CONSTRAINT skill_pkey PRIMARY KEY (id);


--
-- Name: usage usage_pkey; Type: CONSTRAINT; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

ALTER TABLE ONLY memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.usage
    ADD CONSTRAINT usage_pkey PRIMARY KEY (id);


--
-- Name: adr adr_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr
    ADD CONSTRAINT adr_pkey PRIMARY KEY (id);


--
-- Name: commit_log commit_log_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.commit_log
    ADD CONSTRAINT commit_log_pkey PRIMARY KEY (revision);


--
-- Name: embedding embedding_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.embedding
    ADD CONSTRAINT embedding_pkey PRIMARY KEY (record_id, passage);


--
-- Name: entity entity_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity
    ADD CONSTRAINT entity_pkey PRIMARY KEY (id);


--
-- Name: episode episode_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode
    ADD CONSTRAINT episode_pkey PRIMARY KEY (id);


--
-- Name: lineage lineage_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.lineage
    ADD CONSTRAINT lineage_pkey PRIMARY KEY (id);


--
-- Name: memory memory_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory
    ADD CONSTRAINT memory_pkey PRIMARY KEY (id);


--
-- Name: mentions mentions_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions
    ADD CONSTRAINT mentions_pkey PRIMARY KEY (record_id, entity_id);


--
-- Name: relates_to relates_to_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to
    ADD CONSTRAINT relates_to_pkey PRIMARY KEY (id);


--
-- Name: schema_version schema_version_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (version);


--
-- Name: skill skill_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill
    ADD CONSTRAINT skill_pkey PRIMARY KEY (id);


--
-- Name: usage usage_pkey; Type: CONSTRAINT; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

ALTER TABLE ONLY memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.usage
    ADD CONSTRAINT usage_pkey PRIMARY KEY (id);


--
-- Name: audit audit_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);


--
-- Name: grant grant_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."grant"
    ADD CONSTRAINT grant_pkey PRIMARY KEY (id);


--
-- Name: key key_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.key
    ADD CONSTRAINT key_pkey PRIMARY KEY (id);


--
-- Name: library library_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.library
    ADD CONSTRAINT library_pkey PRIMARY KEY (schema_name);


--
-- Name: schema_version schema_version_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (version);


--
-- Name: sign_in sign_in_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.sign_in
    ADD CONSTRAINT sign_in_pkey PRIMARY KEY (id);


--
-- Name: ticket ticket_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.ticket
    ADD CONSTRAINT ticket_pkey PRIMARY KEY (id);


--
-- Name: user user_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555."user"
    ADD CONSTRAINT user_pkey PRIMARY KEY (id);


--
-- Name: workspace workspace_pkey; Type: CONSTRAINT; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

ALTER TABLE ONLY memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.workspace
    ADD CONSTRAINT workspace_pkey PRIMARY KEY (id);


--
-- Name: adr adr_pkey; Type: CONSTRAINT; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

ALTER TABLE ONLY memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.adr
    ADD CONSTRAINT adr_pkey PRIMARY KEY (id);


--
-- Name: commit_log commit_log_pkey; Type: CONSTRAINT; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

ALTER TABLE ONLY memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.commit_log
    ADD CONSTRAINT commit_log_pkey PRIMARY KEY (revision);


--
-- Name: embedding embedding_pkey; Type: CONSTRAINT; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

ALTER TABLE ONLY memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.embedding
    ADD CONSTRAINT embedding_pkey PRIMARY KEY (record_id, passage);


--
-- Name: entity entity_pkey; Type: CONSTRAINT; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

ALTER TABLE ONLY memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.entity
    ADD CONSTRAINT entity_pkey PRIMARY KEY (id);


--
-- Name: episode episode_pkey; Type: CONSTRAINT; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

ALTER TABLE ONLY memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.episode
    ADD CONSTRAINT episode_pkey PRIMARY KEY (id);


--
-- Name: lineage lineage_pkey; Type: CONSTRAINT; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

ALTER TABLE ONLY memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.lineage
    ADD CONSTRAINT lineage_pkey PRIMARY KEY (id);


--
-- Name: memory memory_pkey; Type: CONSTRAINT; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

ALTER TABLE ONLY memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.memory
    ADD CONSTRAINT memory_pkey PRIMARY KEY (id);


--
-- Name: mentions mentions_pkey; Type: CONSTRAINT; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

ALTER TABLE ONLY memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.mentions
    ADD CONSTRAINT mentions_pkey PRIMARY KEY (record_id, entity_id);


--
-- Name: relates_to relates_to_pkey; Type: CONSTRAINT; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

ALTER TABLE ONLY memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.relates_to
    ADD CONSTRAINT relates_to_pkey PRIMARY KEY (id);


--
-- Name: schema_version schema_version_pkey; Type: CONSTRAINT; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

ALTER TABLE ONLY memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (version);


--
-- Name: skill skill_pkey; Type: CONSTRAINT; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

ALTER TABLE ONLY memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.skill
    ADD CONSTRAINT skill_pkey PRIMARY KEY (id);


--
-- Name: usage usage_pkey; Type: CONSTRAINT; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

ALTER TABLE ONLY memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.usage
    ADD CONSTRAINT usage_pkey PRIMARY KEY (id);


--
-- Name: adr adr_pkey; Type: CONSTRAINT; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

ALTER TABLE ONLY memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.adr
    ADD CONSTRAINT adr_pkey PRIMARY KEY (id);


--
-- Name: commit_log commit_log_pkey; Type: CONSTRAINT; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

ALTER TABLE ONLY memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.commit_log
    ADD CONSTRAINT commit_log_pkey PRIMARY KEY (revision);


--
-- Name: embedding embedding_pkey; Type: CONSTRAINT; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

ALTER TABLE ONLY memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.embedding
    ADD CONSTRAINT embedding_pkey PRIMARY KEY (record_id, passage);


--
-- Name: entity entity_pkey; Type: CONSTRAINT; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

ALTER TABLE ONLY memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.entity
    ADD CONSTRAINT entity_pkey PRIMARY KEY (id);


--
-- Name: episode episode_pkey; Type: CONSTRAINT; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

ALTER TABLE ONLY memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.episode
    ADD CONSTRAINT episode_pkey PRIMARY KEY (id);


--
-- Name: lineage lineage_pkey; Type: CONSTRAINT; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

ALTER TABLE ONLY memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.lineage
    ADD CONSTRAINT lineage_pkey PRIMARY KEY (id);


--
-- Name: memory memory_pkey; Type: CONSTRAINT; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

ALTER TABLE ONLY memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.memory
    ADD CONSTRAINT memory_pkey PRIMARY KEY (id);


--
-- Name: mentions mentions_pkey; Type: CONSTRAINT; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

ALTER TABLE ONLY memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.mentions
    ADD CONSTRAINT mentions_pkey PRIMARY KEY (record_id, entity_id);


--
-- Name: relates_to relates_to_pkey; Type: CONSTRAINT; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

ALTER TABLE ONLY memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.relates_to
    ADD CONSTRAINT relates_to_pkey PRIMARY KEY (id);


--
-- Name: schema_version schema_version_pkey; Type: CONSTRAINT; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

ALTER TABLE ONLY memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (version);


--
-- Name: skill skill_pkey; Type: CONSTRAINT; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

ALTER TABLE ONLY memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.skill
    ADD CONSTRAINT skill_pkey PRIMARY KEY (id);


--
-- Name: usage usage_pkey; Type: CONSTRAINT; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

ALTER TABLE ONLY memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.usage
    ADD CONSTRAINT usage_pkey PRIMARY KEY (id);


--
-- Name: adr_number_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX adr_number_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr USING btree (number);


--
-- Name: adr_project_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX adr_project_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.adr USING btree (project);


--
-- Name: entity_name_keys_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX entity_name_keys_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity USING gin (name_keys);


--
-- Name: entity_project_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX entity_project_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity USING btree (project);


--
-- Name: entity_version_of_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX entity_version_of_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.entity USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: episode_conversation_id_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX episode_conversation_id_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode USING btree (conversation_id) WHERE (conversation_id IS NOT NULL);


--
-- Name: episode_occurred_at_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX episode_occurred_at_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode USING btree (occurred_at);


--
-- Name: episode_project_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX episode_project_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode USING btree (project);


--
-- Name: episode_version_of_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX episode_version_of_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.episode USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: memory_created_at_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX memory_created_at_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory USING btree (created_at);


--
-- Name: memory_project_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX memory_project_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory USING btree (project);


--
-- Name: memory_source_episode_id_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX memory_source_episode_id_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory USING btree (source_episode_id) WHERE (source_episode_id IS NOT NULL);


--
-- Name: memory_superseded_by_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX memory_superseded_by_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory USING btree (superseded_by) WHERE (superseded_by IS NOT NULL);


--
-- Name: memory_version_of_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX memory_version_of_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.memory USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: mentions_entity_id_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX mentions_entity_id_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.mentions USING btree (entity_id);


--
-- Name: relates_to_from_id_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX relates_to_from_id_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to USING btree (from_id);


--
-- Name: relates_to_project_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX relates_to_project_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to USING btree (project);


--
-- Name: relates_to_to_id_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX relates_to_to_id_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.relates_to USING btree (to_id);


--
-- Name: skill_name_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX skill_name_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill USING hash (name);


--
-- Name: skill_project_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX skill_project_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.skill USING btree (project);


--
-- Name: usage_conversation_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX usage_conversation_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.usage USING btree (conversation);


--
-- Name: usage_sort_used_at_idx; Type: INDEX; Schema: memport_released_copy_d0f808d0d50e3490c2d9546f0e201165; Owner: -
--

CREATE INDEX usage_sort_used_at_idx ON memport_released_copy_d0f808d0d50e3490c2d9546f0e201165.usage USING btree (sort, used_at);


--
-- Name: adr_number_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX adr_number_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr USING btree (number);


--
-- Name: adr_project_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX adr_project_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.adr USING btree (project);


--
-- Name: entity_name_keys_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX entity_name_keys_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity USING gin (name_keys);


--
-- Name: entity_project_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX entity_project_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity USING btree (project);


--
-- Name: entity_version_of_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX entity_version_of_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.entity USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: episode_conversation_id_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX episode_conversation_id_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode USING btree (conversation_id) WHERE (conversation_id IS NOT NULL);


--
-- Name: episode_occurred_at_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX episode_occurred_at_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode USING btree (occurred_at);


--
-- Name: episode_project_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX episode_project_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode USING btree (project);


--
-- Name: episode_version_of_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX episode_version_of_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.episode USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: memory_created_at_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX memory_created_at_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory USING btree (created_at);


--
-- Name: memory_project_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX memory_project_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory USING btree (project);


--
-- Name: memory_source_episode_id_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX memory_source_episode_id_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory USING btree (source_episode_id) WHERE (source_episode_id IS NOT NULL);


--
-- Name: memory_superseded_by_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX memory_superseded_by_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory USING btree (superseded_by) WHERE (superseded_by IS NOT NULL);


--
-- Name: memory_version_of_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX memory_version_of_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.memory USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: mentions_entity_id_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX mentions_entity_id_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.mentions USING btree (entity_id);


--
-- Name: relates_to_from_id_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX relates_to_from_id_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to USING btree (from_id);


--
-- Name: relates_to_project_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX relates_to_project_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to USING btree (project);


--
-- Name: relates_to_to_id_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX relates_to_to_id_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.relates_to USING btree (to_id);


--
-- Name: skill_name_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX skill_name_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill USING hash (name);


--
-- Name: skill_project_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX skill_project_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.skill USING btree (project);


--
-- Name: usage_conversation_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX usage_conversation_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.usage USING btree (conversation);


--
-- Name: usage_sort_used_at_idx; Type: INDEX; Schema: memport_released_main_72cdf62935abb8a0561ac5aa81c4b886; Owner: -
--

CREATE INDEX usage_sort_used_at_idx ON memport_released_main_72cdf62935abb8a0561ac5aa81c4b886.usage USING btree (sort, used_at);


--
-- Name: audit_created_at_idx; Type: INDEX; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE INDEX audit_created_at_idx ON memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.audit USING btree (created_at);


--
-- Name: ticket_expires_at_idx; Type: INDEX; Schema: memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555; Owner: -
--

CREATE INDEX ticket_expires_at_idx ON memport_released_memport_syste_23bc0b26f02b7ebef1bb1a9488e0e555.ticket USING btree (expires_at);


--
-- Name: adr_number_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX adr_number_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.adr USING btree (number);


--
-- Name: adr_project_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX adr_project_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.adr USING btree (project);


--
-- Name: entity_name_keys_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX entity_name_keys_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.entity USING gin (name_keys);


--
-- Name: entity_project_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX entity_project_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.entity USING btree (project);


--
-- Name: entity_version_of_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX entity_version_of_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.entity USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: episode_conversation_id_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX episode_conversation_id_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.episode USING btree (conversation_id) WHERE (conversation_id IS NOT NULL);


--
-- Name: episode_occurred_at_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX episode_occurred_at_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.episode USING btree (occurred_at);


--
-- Name: episode_project_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX episode_project_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.episode USING btree (project);


--
-- Name: episode_version_of_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX episode_version_of_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.episode USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: memory_created_at_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX memory_created_at_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.memory USING btree (created_at);


--
-- Name: memory_project_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX memory_project_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.memory USING btree (project);


--
-- Name: memory_source_episode_id_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX memory_source_episode_id_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.memory USING btree (source_episode_id) WHERE (source_episode_id IS NOT NULL);


--
-- Name: memory_superseded_by_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX memory_superseded_by_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.memory USING btree (superseded_by) WHERE (superseded_by IS NOT NULL);


--
-- Name: memory_version_of_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX memory_version_of_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.memory USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: mentions_entity_id_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX mentions_entity_id_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.mentions USING btree (entity_id);


--
-- Name: relates_to_from_id_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX relates_to_from_id_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.relates_to USING btree (from_id);


--
-- Name: relates_to_project_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX relates_to_project_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.relates_to USING btree (project);


--
-- Name: relates_to_to_id_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX relates_to_to_id_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.relates_to USING btree (to_id);


--
-- Name: skill_name_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX skill_name_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.skill USING hash (name);


--
-- Name: skill_project_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX skill_project_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.skill USING btree (project);


--
-- Name: usage_conversation_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX usage_conversation_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.usage USING btree (conversation);


--
-- Name: usage_sort_used_at_idx; Type: INDEX; Schema: memport_released_repos_61710ff856df0022af7bbb0f264aa6d1; Owner: -
--

CREATE INDEX usage_sort_used_at_idx ON memport_released_repos_61710ff856df0022af7bbb0f264aa6d1.usage USING btree (sort, used_at);


--
-- Name: adr_number_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX adr_number_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.adr USING btree (number);


--
-- Name: adr_project_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX adr_project_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.adr USING btree (project);


--
-- Name: entity_name_keys_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX entity_name_keys_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.entity USING gin (name_keys);


--
-- Name: entity_project_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX entity_project_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.entity USING btree (project);


--
-- Name: entity_version_of_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX entity_version_of_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.entity USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: episode_conversation_id_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX episode_conversation_id_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.episode USING btree (conversation_id) WHERE (conversation_id IS NOT NULL);


--
-- Name: episode_occurred_at_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX episode_occurred_at_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.episode USING btree (occurred_at);


--
-- Name: episode_project_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX episode_project_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.episode USING btree (project);


--
-- Name: episode_version_of_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX episode_version_of_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.episode USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: memory_created_at_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX memory_created_at_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.memory USING btree (created_at);


--
-- Name: memory_project_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX memory_project_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.memory USING btree (project);


--
-- Name: memory_source_episode_id_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX memory_source_episode_id_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.memory USING btree (source_episode_id) WHERE (source_episode_id IS NOT NULL);


--
-- Name: memory_superseded_by_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX memory_superseded_by_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.memory USING btree (superseded_by) WHERE (superseded_by IS NOT NULL);


--
-- Name: memory_version_of_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX memory_version_of_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.memory USING btree (version_of) WHERE (version_of IS NOT NULL);


--
-- Name: mentions_entity_id_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX mentions_entity_id_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.mentions USING btree (entity_id);


--
-- Name: relates_to_from_id_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX relates_to_from_id_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.relates_to USING btree (from_id);


--
-- Name: relates_to_project_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX relates_to_project_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.relates_to USING btree (project);


--
-- Name: relates_to_to_id_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX relates_to_to_id_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.relates_to USING btree (to_id);


--
-- Name: skill_name_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX skill_name_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.skill USING hash (name);


--
-- Name: skill_project_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX skill_project_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.skill USING btree (project);


--
-- Name: usage_conversation_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX usage_conversation_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.usage USING btree (conversation);


--
-- Name: usage_sort_used_at_idx; Type: INDEX; Schema: memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d; Owner: -
--

CREATE INDEX usage_sort_used_at_idx ON memport_released_workday_7b02f6f60ba8e3afaa42c1ef2e802d2d.usage USING btree (sort, used_at);


--
-- PostgreSQL database dump complete
--


