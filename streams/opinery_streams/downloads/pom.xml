<!-- The jars that a part of Kafka needs. programs.py says which part, and which version. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>opinery</groupId>
  <artifactId>local-kafka</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>${kafka.artifact}</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <!-- With no logging binding, a failed start gives no cause. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>2.0.17</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>2.0.17</version>
    </dependency>
  </dependencies>
</project>
