"""How the names in prose map to those in manifests. Both are reduced to a *key*."""

import re
from functools import cache

_ALIASES = {
    "nodejs": "node",
    "golang": "go",
    "postgres": "postgresql",
    "drizzle": "drizzleorm",
    "jdk": "java",
    "openjdk": "java",
    "msrv": "rust",
    "rustedition": "edition",
    "netcore": "dotnet",
    "aspnetcore": "dotnet",
    "dartsdk": "dart",
    "nextjs": "next",
    "nuxtjs": "nuxt",
    "vuejs": "vue",
    "reactjs": "react",
    "expressjs": "express",
    "tailwind": "tailwindcss",
    "angular": "angularcore",
    "nestjs": "nestjscore",
    "sveltekit": "sveltejskit",
    "mui": "muimaterial",
    "materialui": "muimaterial",
    "tanstackquery": "tanstackreactquery",
    "biome": "biomejsbiome",
    "exposdk": "expo",
    "laravel": "laravelframework",
    "symfony": "symfonyframeworkbundle",
    "pest": "pestphppest",
    "rubyonrails": "rails",
    "efcore": "microsoftentityframeworkcore",
    "entityframeworkcore": "microsoftentityframeworkcore",
    "liveview": "phoenixliveview",
}
# A number after one of these is its version. After the name of any other package it may be a count.
WELL_KNOWN = frozenset(
    """angularcore astro bootstrap bun dart django dotnet electron elixir eslint expo express
    fastapi flask flutter go gradle java jest kotlin laravelframework muimaterial nestjscore next
    node nuxt phoenix php phpunit pnpm prisma pydantic python rails react reactnative reactrouter
    ruby rust spring springboot sqlalchemy svelte sveltejskit tailwindcss typescript vite vitest vue
    webpack yarn zod edition cmake postgresql""".split()
)
# The number after one of these belongs to a standard or a service, and not to the package.
NOT_A_PACKAGE = frozenset(
    """api http https json oauth openapi uuid redis pg mysql mongodb sqlite
    elasticsearch openai anthropic stripe swagger yaml toml sha base tls ip docker kubernetes
    graphql jsonschema semver""".split()
)


def key_of(name: str) -> str:
    """Return the key of a name in prose."""
    plain = _plain(re.sub(r"(?i)^\.net$", "dotnet", name))
    return _ALIASES.get(plain, plain)


@cache
def keys_of(name: str) -> frozenset[str]:
    """Return the keys under which people may write a manifest's name for a package."""
    keys = {_plain(name)}
    owner, _, own_name = name.rpartition("/")
    # `@tanstack/react-query` is React Query, but `@sentry/react` is not React.
    if owner != "@types" and ("-" in own_name or own_name == owner):
        keys.add(_plain(own_name))
    if name == "react-router-dom":
        keys.add("reactrouter")
    return frozenset(keys)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
