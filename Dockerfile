FROM eclipse-temurin:21-jdk AS build
WORKDIR /src
COPY .mvn .mvn
COPY mvnw pom.xml ./
COPY routes routes
COPY src/main src/main
RUN ./mvnw -B -q package -Dmaven.test.skip -Dspotless.check.skip

FROM eclipse-temurin:21-jre
RUN useradd --system --uid 10001 --home-dir /app relay && install -d -o relay /app/data
WORKDIR /app
COPY --from=build /src/target/soroban-relay.jar ./
USER 10001
# Each mode keeps its usual port: 3000 with the stream mirror, 8787 without.
ENV HEALTH_HOST=0.0.0.0 MALLOC_ARENA_MAX=2
EXPOSE 3000 8787
HEALTHCHECK --interval=30s --timeout=10s --start-period=45s \
    CMD ["java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-jar", "soroban-relay.jar", "healthcheck"]
ENTRYPOINT ["java", "-XX:+UseSerialGC", "-Xms32m", "-XX:NewRatio=2", "-XX:InlineSmallCode=1000", "-XX:-ShrinkHeapInSteps", "-XX:+ExitOnOutOfMemoryError", "-jar", "soroban-relay.jar"]
CMD ["run"]
