"""Password hashing with argon2."""

import asyncio

import argon2


class Argon2Passwords:
    def __init__(self) -> None:
        self._hasher = argon2.PasswordHasher()
        # Each hash takes 64 MB, so a flood of sign-ins must queue.
        self._turns = asyncio.Semaphore(2)

    async def hash(self, password: str) -> str:
        async with self._turns:
            return await asyncio.to_thread(self._hasher.hash, password)

    async def verify(self, password: str, password_hash: str | None) -> bool:
        if password_hash is None:
            await self.hash(password)
            return False
        async with self._turns:
            try:
                return await asyncio.to_thread(self._hasher.verify, password_hash, password)
            except (argon2.exceptions.VerificationError, argon2.exceptions.InvalidHashError):
                return False
